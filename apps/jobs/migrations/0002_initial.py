import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('jobs', '0001_initial'),
        ('teams', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name='job',
            name='created_by',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name='job',
            name='team',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to='teams.team'),
        ),
        migrations.AddField(
            model_name='event',
            name='job',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='events', to='jobs.job'),
        ),
        migrations.AddField(
            model_name='job',
            name='worker',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='jobs', to='jobs.worker'),
        ),
        migrations.AddConstraint(
            model_name='event',
            constraint=models.UniqueConstraint(models.F('job'), models.F('number'), name='one_event_a_number'),
        ),
        migrations.AddIndex(
            model_name='job',
            index=models.Index(fields=['status', 'queue'], name='jobs_job_status_67d23c_idx'),
        ),
        migrations.AddIndex(
            model_name='job',
            index=models.Index(fields=['team', 'queue', '-started_at'], name='jobs_job_team_id_645d1f_idx'),
        ),
        migrations.AddIndex(
            model_name='job',
            index=models.Index(fields=['team', '-created_at'], name='jobs_job_team_id_3c93cf_idx'),
        ),
    ]
