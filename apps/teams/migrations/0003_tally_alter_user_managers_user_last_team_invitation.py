import apps.teams.models
import django.db.models.deletion
import uuid
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('teams', '0002_people'),
    ]

    operations = [
        migrations.CreateModel(
            name='Tally',
            fields=[
                ('key', models.CharField(max_length=64, primary_key=True, serialize=False)),
                ('count', models.PositiveIntegerField(default=0)),
                ('expires_at', models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.AlterModelManagers(
            name='user',
            managers=[
                ('objects', apps.teams.models.Users()),
            ],
        ),
        migrations.AddField(
            model_name='user',
            name='last_team',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='teams.team'),
        ),
        migrations.CreateModel(
            name='Invitation',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('secret_hash', models.CharField(max_length=64, unique=True)),
                ('role', models.PositiveSmallIntegerField(choices=[(1, 'Viewer'), (2, 'Member'), (3, 'Owner')])),
                ('note', models.CharField(blank=True, help_text='Whom it is meant for.', max_length=100)),
                ('expires_at', models.DateTimeField()),
                ('maker', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='invitations', to='teams.membership')),
            ],
        ),
    ]
