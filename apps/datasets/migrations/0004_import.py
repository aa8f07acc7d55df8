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
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Import',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('name', models.CharField(max_length=200)),
                ('credit', models.TextField(blank=True)),
                ('catalogue_key', models.CharField(blank=True, max_length=40)),
                ('source', models.FileField(blank=True, help_text='All the files, as one archive.', upload_to='')),
                ('is_scrubbed', models.BooleanField(default=False, help_text='No photo tells its place.')),
                ('options', models.JSONField(default=dict)),
                ('wants_preview', models.BooleanField(default=True)),
                ('outcome', models.JSONField(default=dict, help_text="The last reading's classes and notes, or its `question`.")),
                ('pixels', models.FileField(blank=True, help_text='The last reading, stored as a version is.', upload_to='')),
                ('index', models.FileField(blank=True, upload_to='')),
                ('created_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('dataset', models.OneToOneField(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='origin', to='datasets.teamdataset')),
                ('job', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='dataset_import', to='jobs.job')),
                ('scrub_job', models.OneToOneField(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='scrubbed_import', to='jobs.job')),
                ('team', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to='teams.team')),
            ],
            options={
                'abstract': False,
            },
        ),
    ]
