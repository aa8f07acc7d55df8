from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('jobs', '0002_initial'),
    ]

    operations = [
        migrations.AddField(
            model_name='worker',
            name='machine_memory_bytes',
            field=models.PositiveBigIntegerField(db_default=0, default=0),
        ),
    ]
