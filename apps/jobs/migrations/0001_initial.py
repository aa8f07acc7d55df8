import django.db.models.deletion
import django.db.models.functions.datetime
import django.utils.timezone
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("teams", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Worker",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("host", models.CharField(max_length=255)),
                ("pid", models.PositiveIntegerField()),
                (
                    "queue",
                    models.CharField(
                        choices=[("train", "Train"), ("quick", "Quick")], max_length=10
                    ),
                ),
                ("device", models.CharField(blank=True, max_length=100)),
                ("has_gpu", models.BooleanField(default=False)),
                ("memory_bytes", models.PositiveBigIntegerField(default=0)),
                ("machine_memory_bytes", models.PositiveBigIntegerField(db_default=0, default=0)),
                (
                    "seen_at",
                    models.DateTimeField(db_default=django.db.models.functions.datetime.Now()),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("kind", models.CharField(max_length=40)),
                ("title", models.CharField(max_length=300)),
                (
                    "url",
                    models.CharField(
                        help_text="The page that shows the job's outcome.", max_length=300
                    ),
                ),
                (
                    "queue",
                    models.CharField(
                        choices=[("train", "Train"), ("quick", "Quick")], max_length=10
                    ),
                ),
                (
                    "background",
                    models.BooleanField(default=False, help_text="Wait for all other work."),
                ),
                ("needs_gpu", models.BooleanField(default=False)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("attempt", models.PositiveIntegerField(default=0)),
                ("crashes", models.PositiveIntegerField(default=0)),
                ("checkpoint", models.FileField(blank=True, upload_to="")),
                ("fraction", models.FloatField(default=0)),
                ("stage", models.CharField(blank=True, max_length=200)),
                ("error", models.TextField(blank=True)),
                ("last_event", models.PositiveIntegerField(default=0)),
                ("started_at", models.DateTimeField(null=True)),
                ("finished_at", models.DateTimeField(null=True)),
                (
                    "created_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="teams.team"),
                ),
                (
                    "worker",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="jobs",
                        to="jobs.worker",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("body", models.JSONField()),
                (
                    "job",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="events",
                        to="jobs.job",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        models.F("job"), models.F("number"), name="one_event_a_number"
                    )
                ],
            },
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(fields=["status", "queue"], name="jobs_job_status_67d23c_idx"),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(
                fields=["team", "queue", "-started_at"], name="jobs_job_team_id_645d1f_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(fields=["team", "-created_at"], name="jobs_job_team_id_3c93cf_idx"),
        ),
    ]
