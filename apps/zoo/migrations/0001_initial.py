import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('datasets', '0001_initial'),
        ('teams', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='ZooModel',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('name', models.CharField(max_length=200)),
                ('file', models.FileField(upload_to='')),
                ('size_bytes', models.PositiveBigIntegerField()),
                ('family', models.CharField(max_length=40)),
                ('classes', models.JSONField()),
                ('provenance', models.JSONField()),
                ('holds_training_images', models.BooleanField()),
                ('accuracy', models.FloatField(help_text='On the test split of `version`.', null=True)),
                ('created_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('team', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to='teams.team')),
                ('version', models.ForeignKey(help_text='Trained on.', null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='models', to='datasets.datasetversion')),
            ],
            options={
                'indexes': [models.Index(fields=['team', '-created_at'], name='zoo_zoomode_team_id_9a70bb_idx')],
            },
        ),
    ]
