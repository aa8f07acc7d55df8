"""Multinomial logistic regression with the elastic-net penalty, along a falling path of λ."""

from ocrsite.ml.families.logistic.family import Logistic

__all__ = ["Logistic"]
