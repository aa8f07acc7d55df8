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
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="ZooModel",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("name", models.CharField(max_length=200)),
                ("file", models.FileField(upload_to="")),
                ("size_bytes", models.PositiveBigIntegerField()),
                ("family", models.CharField(max_length=40)),
                ("classes", models.JSONField()),
                ("provenance", models.JSONField()),
                ("holds_training_images", models.BooleanField()),
                (
                    "accuracy",
                    models.FloatField(help_text="On the test split of `version`.", null=True),
                ),
                (
                    "built_in",
                    models.BooleanField(default=False, help_text="It ships with ocrsite."),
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
                        help_text="Trained on.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="models",
                        to="datasets.datasetversion",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="OnnxExport",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("file", models.FileField(blank=True, upload_to="")),
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="onnx",
                        to="jobs.job",
                    ),
                ),
                (
                    "model",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="onnx",
                        to="zoo.zoomodel",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ModelEvaluation",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("every_image", models.BooleanField(help_text="Otherwise only the test split.")),
                ("scores", models.FileField(blank=True, upload_to="")),
                (
                    "images",
                    models.PositiveIntegerField(default=0, help_text="Those that were scored."),
                ),
                ("right", models.PositiveIntegerField(default=0)),
                ("seen_in_training", models.PositiveIntegerField(default=0)),
                ("of_unknown_class", models.PositiveIntegerField(default=0)),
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
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="evaluation",
                        to="jobs.job",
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
                        related_name="evaluations",
                        to="datasets.datasetversion",
                    ),
                ),
                (
                    "model",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="evaluations",
                        to="zoo.zoomodel",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddIndex(
            model_name="zoomodel",
            index=models.Index(
                fields=["team", "-created_at"], name="zoo_zoomode_team_id_9a70bb_idx"
            ),
        ),
    ]
