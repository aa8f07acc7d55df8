import pytest

from ocrsite.ml.dataset import DataSize
from ocrsite.ml.errors import InputError
from ocrsite.ml.families import RECIPES
from ocrsite.ml.setting_text import setting_text


@pytest.mark.parametrize("name", RECIPES)
def test_every_setting_reads_back_from_its_text(name):
    recipe = RECIPES[name]
    for config in (recipe.config, recipe.config.resolve(DataSize(5000, 10, 28, 28))):
        typed = {key: setting_text(value) for key, value in config}
        assert recipe.with_settings(typed).config == config


@pytest.mark.parametrize(
    ("key", "text", "value"),
    [
        ("hidden", "128, 64", (128, 64)),
        ("hidden", " [128 64] ", (128, 64)),
        ("hidden", "128;64;", (128, 64)),
        ("hidden", "128", (128,)),
        ("hidden", "None", ()),
        ("hidden", "", None),
        ("epochs", " Auto", None),
        ("epochs", "\N{NO-BREAK SPACE}2.5 ", 2.5),
        ("learning_rate", "1E-3", 0.001),
        ("optimiser", "L-BFGS", "l-bfgs"),
        ("refit", "Yes", True),
        ("standardise", "no", False),
    ],
)
def test_typed_text_becomes_the_value(key, text, value):
    assert getattr(RECIPES["thesis-mlp-100"].with_settings({key: text}).config, key) == value


@pytest.mark.parametrize(
    ("key", "text", "message"),
    [
        ("momentum", "", "mlp.momentum: This setting needs a value"),
        ("hidden", "1,024", "commas separate the items"),
        ("hidden", "128, wide", "mlp.hidden: .* valid integer"),
        ("l2", "0,01", "mlp.l2: .* valid number"),
        ("l2", "nan", "finite"),
        ("units", "sine", "'relu', 'logistic'"),
        ("coding", "-1/1", "softmax outputs never reach -1"),
        ("width", "3", "no setting 'width'. It has: inputs"),
    ],
)
def test_text_that_is_no_value_says_why(key, text, message):
    with pytest.raises(InputError, match=message):
        RECIPES["mlp"].with_settings({key: text})
