import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('experiments', '0001_initial'),
        ('home', '0002_awaitedreport'),
        ('robustness', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Trials',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('report', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='trials', to='robustness.report')),
                ('run', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='trials', to='experiments.run')),
            ],
        ),
    ]
