import base64
import io

from PIL import Image

from ocrsite.ml.arrays import Pixels
from ocrsite.ml.images.decoding import shrink


def photo_uri(pixels: Pixels, most_side_px: int) -> str:
    """A photo, shrunk and with no metadata, as the `src` of an `<img>`."""
    buffer = io.BytesIO()
    Image.fromarray(shrink(pixels, most_side_px)).save(buffer, "JPEG", quality=80)
    return "data:image/jpeg;base64," + base64.b64encode(buffer.getvalue()).decode()
