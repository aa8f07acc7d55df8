"""How much one import may hold. Each limit is checked before the memory or disk is spent."""

from ocrsite.ml.errors import InputError

GIB = 2**30

MOST_FILES = 1_000_000
MOST_UNPACKED_BYTES = 16 * GIB
MOST_ARCHIVE_DEPTH = 4
MOST_IMAGE_FILE_BYTES = 128 * 2**20
MOST_ARRAY_BYTES = 4 * GIB
MOST_ROWS = 5_000_000
MOST_PIXELS = 2_000_000_000
MOST_CLASSES = 10_000
MOST_CLASS_NAME_LENGTH = 100
LEAST_SIDE_PX = 4
MOST_SIDE_PX = 128


class LimitError(InputError):
    """The data as a whole is too large, so skipping one file would not help."""


def require_array_bytes(size: int) -> None:
    if size > MOST_ARRAY_BYTES:
        raise LimitError(f"An array is over the limit of {MOST_ARRAY_BYTES // GIB} GiB.")


def require_rows(rows: int) -> None:
    if rows > MOST_ROWS:
        raise LimitError(f"The data is over the limit of {MOST_ROWS:,} images.")


def require_pixels(images: int, height: int, width: int) -> None:
    require_rows(images)
    if images * height * width > MOST_PIXELS:
        raise LimitError(
            f"{images:,} images of {width}×{height} are over the limit of {MOST_PIXELS:,} pixels "
            f"in all. Choose a smaller size."
        )
