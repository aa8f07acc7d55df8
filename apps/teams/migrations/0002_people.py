from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("teams", "0001_initial")]
    operations = [
        migrations.AddField(
            "user",
            "folded_name",
            models.TextField(default="me", editable=False, unique=True),
            preserve_default=False,
        ),
    ]
