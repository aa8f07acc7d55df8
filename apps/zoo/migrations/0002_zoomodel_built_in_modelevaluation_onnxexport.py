import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('datasets', '0003_checkup_draftstep_savededit'),
        ('jobs', '0002_initial'),
        ('teams', '0001_initial'),
        ('zoo', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name='zoomodel',
            name='built_in',
            field=models.BooleanField(default=False, help_text='It ships with ocrsite.'),
        ),
        migrations.CreateModel(
            name='ModelEvaluation',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('every_image', models.BooleanField(help_text='Otherwise only the test split.')),
                ('scores', models.FileField(blank=True, upload_to='')),
                ('images', models.PositiveIntegerField(default=0, help_text='Those that were scored.')),
                ('right', models.PositiveIntegerField(default=0)),
                ('seen_in_training', models.PositiveIntegerField(default=0)),
                ('of_unknown_class', models.PositiveIntegerField(default=0)),
                ('created_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('job', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='evaluation', to='jobs.job')),
                ('model', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='evaluations', to='zoo.zoomodel')),
                ('team', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to='teams.team')),
                ('version', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='evaluations', to='datasets.datasetversion')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='OnnxExport',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('file', models.FileField(blank=True, upload_to='')),
                ('job', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='onnx', to='jobs.job')),
                ('model', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='onnx', to='zoo.zoomodel')),
            ],
        ),
    ]
