import uuid

import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='DatasetVersion',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('number', models.PositiveIntegerField()),
                ('summary', models.TextField(blank=True, help_text='What changed from the version before.')),
                ('pixels', models.FileField(help_text='One .npy array, which versions may share.', upload_to='')),
                ('index', models.FileField(help_text="An .npz of each image's label, split and hash.", upload_to='')),
                ('classes', models.JSONField()),
                ('counts', models.JSONField(help_text='For each class, its images in each split.')),
                ('height', models.PositiveSmallIntegerField()),
                ('width', models.PositiveSmallIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name='TeamDataset',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('name', models.CharField(max_length=200)),
                ('credit', models.TextField(blank=True)),
            ],
        ),
    ]
