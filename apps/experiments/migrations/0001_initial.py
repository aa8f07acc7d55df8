import django.db.models.deletion
import django.utils.timezone
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("datasets", "0001_initial"),
        ("jobs", "0001_initial"),
        ("teams", "0001_initial"),
        ("zoo", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Experiment",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("name", models.CharField(max_length=200)),
                ("notes", models.TextField(blank=True, max_length=20000)),
                (
                    "tags",
                    models.CharField(blank=True, help_text="Separated by commas.", max_length=300),
                ),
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
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="experiments",
                        to="datasets.datasetversion",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Comment",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("text", models.TextField(max_length=5000)),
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
                    "experiment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="comments",
                        to="experiments.experiment",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("name", models.CharField(max_length=200)),
                ("notes", models.TextField(blank=True, max_length=20000)),
                ("recipe", models.CharField(max_length=60)),
                (
                    "settings",
                    models.JSONField(
                        default=dict, help_text="Those given in place of the recipe's."
                    ),
                ),
                (
                    "config",
                    models.JSONField(help_text="Every setting, with those derived from the data."),
                ),
                ("seed", models.PositiveIntegerField()),
                ("per_class", models.PositiveIntegerField(null=True)),
                ("training_images", models.PositiveIntegerField()),
                ("start_from_name", models.CharField(blank=True, max_length=200)),
                (
                    "curves",
                    models.JSONField(default=list, help_text="The points that were streamed."),
                ),
                (
                    "scores",
                    models.FileField(
                        blank=True, help_text="Each test image's output vector.", upload_to=""
                    ),
                ),
                (
                    "answers",
                    models.FileField(
                        blank=True, help_text="All of `scores` that comparing needs.", upload_to=""
                    ),
                ),
                (
                    "test_key",
                    models.CharField(
                        blank=True, help_text="Names the images and labels.", max_length=32
                    ),
                ),
                ("tested", models.PositiveIntegerField(default=0)),
                (
                    "left_out",
                    models.PositiveIntegerField(
                        default=0, help_text="Test images that were no fair test."
                    ),
                ),
                ("accuracy", models.FloatField(null=True)),
                ("validation_accuracy", models.FloatField(null=True)),
                ("train_seconds", models.FloatField(null=True)),
                ("images_per_s", models.FloatField(null=True)),
                ("size_bytes", models.PositiveBigIntegerField(null=True)),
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
                    "experiment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="runs",
                        to="experiments.experiment",
                    ),
                ),
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="run",
                        to="jobs.job",
                    ),
                ),
                (
                    "model",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="run",
                        to="zoo.zoomodel",
                    ),
                ),
                (
                    "start_from",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="fine_tunings",
                        to="zoo.zoomodel",
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="teams.team"),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="experiment",
            index=models.Index(
                fields=["team", "-created_at"], name="experiments_team_id_59bba3_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(
                fields=["team", "-created_at"], name="experiments_team_id_dfcab6_idx"
            ),
        ),
    ]
