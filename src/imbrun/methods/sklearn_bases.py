"""scikit-learn's base classes. Type checkers read `sklearn_bases.pyi` in place of this file."""

from sklearn.base import BaseEstimator, ClassifierMixin, OneToOneFeatureMixin, TransformerMixin

__all__ = ["BaseEstimator", "ClassifierMixin", "OneToOneFeatureMixin", "TransformerMixin"]
