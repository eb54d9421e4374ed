"""The name of each method in a config, and where its class is. Nothing is imported until asked."""

import re
from importlib import import_module
from importlib.util import find_spec
from inspect import signature
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args

from imbrun.methods.optional.extra import import_extra
from imbrun.remembered import remembered

Role = Literal["imputer", "scaler", "sampler", "semi_supervised", "classifier"]
#: The steps of a method, in the order in which its name lists them.
ROLES: tuple[Role, ...] = get_args(Role)
NONE = "none"


class RegisteredClass(NamedTuple):
    """A class, by a path that may start inside this package, and the parameters its name fixes."""

    path: str
    #: For a library's class, the summary that ours have in their docstrings.
    about: str | None = None
    #: Parameters that a config cannot set.
    fixed: dict[str, Any] | None = None
    #: For a library's class, the labels in `imbrun list methods` that ours have in `traits`.
    traits: tuple[str, ...] = ()
    #: The library that fitting needs, if only an extra installs it.
    library: str | None = None

    @property
    def module(self) -> str:
        """The full name of the class's module."""
        module = self.path.partition(":")[0]
        return __package__ + module if module.startswith(".") else module

    @property
    def class_name(self) -> str:
        """The name of the class."""
        return self.path.partition(":")[2]

    def load(self) -> Any:
        """Import the class."""
        return getattr(import_module(self.module), self.class_name)

    def import_library(self) -> Any:
        """Its optional library, if it has one, or an error if that cannot be loaded."""
        return import_extra(self.library) if self.library else None

    def library_version(self) -> str | None:
        """The version of that library."""
        if self.library is None:
            return None
        installed = find_spec(self.library)
        file = installed and installed.origin
        changed_at = Path(file).stat().st_mtime_ns if file else 0
        question = "version", self.library, str(changed_at)
        return remembered(question, lambda: str(self.import_library().__version__))

    def defaults(self) -> dict[str, Any]:
        """The parameters that a config may set, with their defaults."""
        listed = remembered(("defaults", self.path), self._all_defaults)
        return {name: value for name, value in listed.items() if name not in (self.fixed or {})}

    def _all_defaults(self) -> dict[str, Any]:
        return {name: p.default for name, p in signature(self.load()).parameters.items()}

    def summary(self) -> str:
        """What the method is, with its citation."""
        return self.about or re.split(r"\n\s*\n", self.load().__doc__)[0].rstrip(".")


def _simple_imputer(strategy: str) -> RegisteredClass:
    fixed = {"strategy": strategy, "keep_empty_features": True, "add_indicator": False}
    about = f"Fill missing values with the column's {strategy}"
    return RegisteredClass("sklearn.impute:SimpleImputer", about, fixed)


_LINEAR = ("many classes", "linear")

REGISTRY: dict[Role, dict[str, RegisteredClass]] = {
    "imputer": {
        "drop": RegisteredClass(".imputers.drop:DropImputer"),
        "mean": _simple_imputer("mean"),
        "median": _simple_imputer("median"),
        "knn": RegisteredClass(".imputers.knn:KNNImputer"),
        "em": RegisteredClass(".imputers.em:EMImputer"),
        "nmf": RegisteredClass(".imputers.nmf:NMFImputer"),
        "iterative": RegisteredClass(".imputers.iterative:IterativeImputer"),
        "fid": RegisteredClass(".imputers.fid:FIDImputer"),
        "ifid": RegisteredClass(".imputers.fid:IFIDImputer"),
        "rifid": RegisteredClass(".imputers.fid:RIFIDImputer"),
    },
    "scaler": {
        "minmax": RegisteredClass(
            "sklearn.preprocessing:MinMaxScaler", "Training values span 0 to 1"
        ),
        "standard": RegisteredClass(
            "sklearn.preprocessing:StandardScaler", "Mean 0 and variance 1"
        ),
    },
    "sampler": {
        "random_over": RegisteredClass(".samplers.random_over:RandomOver"),
        "random_under": RegisteredClass(".samplers.random_under:RandomUnder"),
        "smote": RegisteredClass(".samplers.smote:SMOTE"),
        "borderline_smote": RegisteredClass(".samplers.borderline_smote:BorderlineSMOTE"),
        "adasyn": RegisteredClass(".samplers.adasyn:ADASYN"),
        "kmeans_smote": RegisteredClass(".samplers.kmeans_smote:KMeansSMOTE"),
        "mwmote": RegisteredClass(".samplers.mwmote:MWMOTE"),
        "cbso": RegisteredClass(".samplers.cbso:CBSO"),
        "smote_density": RegisteredClass(".samplers.smote_density:SMOTEDensity"),
        "smote_enn": RegisteredClass(".samplers.cleaned_smote:SMOTEENN"),
        "smote_tomek": RegisteredClass(".samplers.cleaned_smote:SMOTETomek"),
        "near_miss": RegisteredClass(".samplers.near_miss:NearMiss"),
        "us_density": RegisteredClass(".samplers.us_density:USDensity"),
        "fid": RegisteredClass(".samplers.fid:FID"),
        "ifid": RegisteredClass(".samplers.fid:IFID"),
        "rifid": RegisteredClass(".samplers.fid:RIFID"),
        "mmpcc": RegisteredClass(".samplers.mmpcc:MMPCC"),
        "maxr": RegisteredClass(".samplers.mmpcc:MAXR"),
        "minr": RegisteredClass(".samplers.mmpcc:MINR"),
    },
    "semi_supervised": {
        # The engine supplies the method's classifier.
        "self_training": RegisteredClass(
            ".semi_supervised.self_training:SelfTraining", fixed={"estimator": None}
        ),
        "cem": RegisteredClass(".semi_supervised.self_training:CEM", fixed={"estimator": None}),
        "tri_training": RegisteredClass(
            ".semi_supervised.tri_training:TriTraining", fixed={"estimator": None}
        ),
        "co_training": RegisteredClass(
            ".semi_supervised.co_training:CoTraining", fixed={"estimator": None}
        ),
    },
    "classifier": {
        "auto": RegisteredClass(".auto.classifier:Auto"),
        "cart": RegisteredClass(".trees.cart:CART"),
        "c45": RegisteredClass(".trees.c45:C45Classifier"),
        "hddt": RegisteredClass(".trees.hellinger:HDDT"),
        "knn": RegisteredClass(".plain.knn:KNN"),
        "svm": RegisteredClass(".plain.svm:SVM"),
        "lda": RegisteredClass(
            "sklearn.discriminant_analysis:LinearDiscriminantAnalysis",
            "Linear discriminant analysis (Fisher 1936)",
            traits=_LINEAR,
        ),
        "logistic_regression": RegisteredClass(
            "sklearn.linear_model:LogisticRegression",
            "Logistic regression with an L2 penalty",
            traits=_LINEAR,
        ),
        "naive_bayes": RegisteredClass("sklearn.naive_bayes:GaussianNB", "Gaussian naive Bayes"),
        "mlp": RegisteredClass(".plain.mlp:MLP"),
        "adaboost": RegisteredClass(".boosting.adaboost:AdaBoost"),
        "random_forest": RegisteredClass(".trees.random_forest:RandomForest"),
        "extra_trees": RegisteredClass(".trees.extra_trees:ExtraTrees"),
        "gradient_boosting": RegisteredClass(".trees.gradient_boosting:GradientBoosting"),
        "lightgbm": RegisteredClass(".optional.lightgbm:LightGBM", library="lightgbm"),
        "xgboost": RegisteredClass(".optional.xgboost:XGBoost", library="xgboost"),
        "easy_ensemble": RegisteredClass(".ensembles.easy_ensemble:EasyEnsemble"),
        "balance_cascade": RegisteredClass(".ensembles.balance_cascade:BalanceCascade"),
        "balanced_random_forest": RegisteredClass(
            ".ensembles.balanced_forest:BalancedRandomForest"
        ),
        "rusboost": RegisteredClass(".ensembles.rusboost:RUSBoost"),
        "self_paced_ensemble": RegisteredClass(".ensembles.self_paced:SelfPacedEnsemble"),
        "label_spreading": RegisteredClass(".semi_supervised.label_spreading:LabelSpreading"),
        "s2maid": RegisteredClass(".semi_supervised.s2maid:S2MAID"),
        "safe_labelling": RegisteredClass(".semi_supervised.safe_labelling:SafeLabelling"),
        "inno": RegisteredClass(".semi_supervised.inno:INNO"),
        "cosnet": RegisteredClass(".semi_supervised.cosnet:COSNet"),
        "evidence_svm": RegisteredClass(".semi_supervised.evidence_svm:EvidenceSVM"),
        "s3vm": RegisteredClass(".semi_supervised.s3vm:S3VM"),
        "adaboost_m1": RegisteredClass(".boosting.m1:AdaBoostM1"),
        "samme": RegisteredClass(".boosting.m1:SAMME"),
        "adac2_m1": RegisteredClass(".boosting.adac2:AdaC2M1"),
        "adaboost_nc": RegisteredClass(".boosting.adaboost_nc:AdaBoostNC"),
        "piboost": RegisteredClass(".boosting.piboost:PIBoost"),
        "mc_hddt": RegisteredClass(".trees.hellinger:MCHDDT"),
        "hddt_ova": RegisteredClass(".multiclass.hddt_codes:HDDTOVA"),
        "hddt_ecoc": RegisteredClass(".multiclass.hddt_codes:HDDTECOC"),
        "imecoc_sparse": RegisteredClass(".multiclass.imecoc:ImECOCSparse"),
        "imecoc_dense": RegisteredClass(".multiclass.imecoc:ImECOCDense"),
        "imecoc_ova": RegisteredClass(".multiclass.imecoc:ImECOCOVA"),
        "fuzzy_imb_ecoc": RegisteredClass(".multiclass.fuzzy_imb:FuzzyImbECOC"),
        "dovo": RegisteredClass(".multiclass.dovo:DOVO"),
        "decoc": RegisteredClass(".multiclass.dovo:DECOC"),
        "multi_im_ova": RegisteredClass(".multiclass.multi_im:MultiIMOVA"),
        "multi_im_ovo": RegisteredClass(".multiclass.multi_im:MultiIMOVO"),
        "multi_im_oaho": RegisteredClass(".multiclass.multi_im:MultiIMOAHO"),
        "multi_im_ao": RegisteredClass(".multiclass.multi_im:MultiIMAO"),
    },
}

#: The short names for the `estimator` of the imputer `iterative`.
REGRESSORS = {
    "bayesian_ridge": "sklearn.linear_model.BayesianRidge",
    "ridge": "sklearn.linear_model.Ridge",
    "knn": "sklearn.neighbors.KNeighborsRegressor",
    "cart": "sklearn.tree.DecisionTreeRegressor",
    "random_forest": "sklearn.ensemble.RandomForestRegressor",
    "extra_trees": "sklearn.ensemble.ExtraTreesRegressor",
}


def names(role: Role) -> list[str]:
    """What a config may say for this step."""
    if role == "classifier":
        return list(REGISTRY[role])
    return [NONE, *REGISTRY[role]]
