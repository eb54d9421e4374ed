"""The name of each method in a config, and where its class is. Nothing is imported until asked."""

import re
from importlib import import_module
from inspect import signature
from typing import Any, Literal, NamedTuple, get_args

Role = Literal["imputer", "scaler", "sampler", "semi_supervised", "classifier"]
#: The steps of a method, in the order in which its name lists them.
ROLES: tuple[Role, ...] = get_args(Role)
NONE = "none"


class Entry(NamedTuple):
    """A class, by a path that may start inside this package, and the parameters its name fixes."""

    path: str
    about: str | None = None
    fixed: dict[str, Any] | None = None
    #: For a library's class, what ours say of themselves in `traits`.
    traits: tuple[str, ...] = ()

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

    def defaults(self) -> dict[str, Any]:
        """The parameters that a config may set, with their defaults."""
        listed = signature(self.load()).parameters
        return {name: p.default for name, p in listed.items() if name not in (self.fixed or {})}

    def summary(self) -> str:
        """What the method is, with its citation."""
        return self.about or re.split(r"\n\s*\n", self.load().__doc__)[0].rstrip(".")


def _filler(strategy: str) -> Entry:
    fixed = {"strategy": strategy, "keep_empty_features": True, "add_indicator": False}
    about = f"Fill holes with the column's {strategy}"
    return Entry("sklearn.impute:SimpleImputer", about, fixed)


_LINEAR = ("many classes", "linear")

REGISTRY: dict[Role, dict[str, Entry]] = {
    "imputer": {
        "drop": Entry(".imputers.drop:DropImputer"),
        "mean": _filler("mean"),
        "median": _filler("median"),
        "knn": Entry(".imputers.knn:KNNImputer"),
        "em": Entry(".imputers.em:EMImputer"),
        "nmf": Entry(".imputers.nmf:NMFImputer"),
        "fid": Entry(".imputers.fid:FIDImputer"),
        "ifid": Entry(".imputers.fid:IFIDImputer"),
        "rifid": Entry(".imputers.fid:RIFIDImputer"),
    },
    "scaler": {
        "minmax": Entry("sklearn.preprocessing:MinMaxScaler", "Training values span 0 to 1"),
        "standard": Entry("sklearn.preprocessing:StandardScaler", "Mean 0 and variance 1"),
    },
    "sampler": {
        "random_over": Entry(".samplers.random_over:RandomOver"),
        "random_under": Entry(".samplers.random_under:RandomUnder"),
        "smote": Entry(".samplers.smote:SMOTE"),
        "borderline_smote": Entry(".samplers.borderline_smote:BorderlineSMOTE"),
        "adasyn": Entry(".samplers.adasyn:ADASYN"),
        "kmeans_smote": Entry(".samplers.kmeans_smote:KMeansSMOTE"),
        "mwmote": Entry(".samplers.mwmote:MWMOTE"),
        "cbso": Entry(".samplers.cbso:CBSO"),
        "smote_density": Entry(".samplers.smote_density:SMOTEDensity"),
        "smote_enn": Entry(".samplers.cleaned_smote:SMOTEENN"),
        "smote_tomek": Entry(".samplers.cleaned_smote:SMOTETomek"),
        "near_miss": Entry(".samplers.near_miss:NearMiss"),
        "us_density": Entry(".samplers.us_density:USDensity"),
        "fid": Entry(".samplers.fid:FID"),
        "ifid": Entry(".samplers.fid:IFID"),
        "rifid": Entry(".samplers.fid:RIFID"),
        "mmpcc": Entry(".samplers.mmpcc:MMPCC"),
        "maxr": Entry(".samplers.mmpcc:MAXR"),
        "minr": Entry(".samplers.mmpcc:MINR"),
    },
    "semi_supervised": {
        # The engine supplies the method's classifier.
        "self_training": Entry(
            ".semi_supervised.self_training:SelfTraining", fixed={"estimator": None}
        ),
        "cem": Entry(".semi_supervised.self_training:CEM", fixed={"estimator": None}),
    },
    "classifier": {
        "cart": Entry(".trees.cart:CART"),
        "c45": Entry(".trees.c45:C45Classifier"),
        "hddt": Entry(".trees.hellinger:HDDT"),
        "knn": Entry(".plain.knn:KNN"),
        "svm": Entry(
            "sklearn.svm:SVC",
            "A support vector machine (Cortes & Vapnik 1995)",
            {"decision_function_shape": "ovr"},
        ),
        "lda": Entry(
            "sklearn.discriminant_analysis:LinearDiscriminantAnalysis",
            "Linear discriminant analysis (Fisher 1936)",
            traits=_LINEAR,
        ),
        "logistic_regression": Entry(
            "sklearn.linear_model:LogisticRegression",
            "Logistic regression with an L2 penalty",
            traits=_LINEAR,
        ),
        "naive_bayes": Entry("sklearn.naive_bayes:GaussianNB", "Gaussian naive Bayes"),
        "mlp": Entry(".plain.mlp:MLP"),
        "adaboost": Entry(".boosting.adaboost:AdaBoost"),
        "random_forest": Entry(".trees.random_forest:RandomForest"),
        "gradient_boosting": Entry(".trees.gradient_boosting:GradientBoosting"),
        "easy_ensemble": Entry(".ensembles.easy_ensemble:EasyEnsemble"),
        "balance_cascade": Entry(".ensembles.balance_cascade:BalanceCascade"),
        "balanced_random_forest": Entry(".ensembles.balanced_forest:BalancedRandomForest"),
        "rusboost": Entry(".ensembles.rusboost:RUSBoost"),
        "self_paced_ensemble": Entry(".ensembles.self_paced:SelfPacedEnsemble"),
        "label_spreading": Entry(".semi_supervised.label_spreading:LabelSpreading"),
        "s2maid": Entry(".semi_supervised.s2maid:S2MAID"),
        "safe_labelling": Entry(".semi_supervised.safe_labelling:SafeLabelling"),
        "inno": Entry(".semi_supervised.inno:INNO"),
        "cosnet": Entry(".semi_supervised.cosnet:COSNet"),
        "evidence_svm": Entry(".semi_supervised.evidence_svm:EvidenceSVM"),
        "s3vm": Entry(".semi_supervised.s3vm:S3VM"),
        "adaboost_m1": Entry(".boosting.m1:AdaBoostM1"),
        "samme": Entry(".boosting.m1:SAMME"),
        "adac2_m1": Entry(".boosting.adac2:AdaC2M1"),
        "adaboost_nc": Entry(".boosting.adaboost_nc:AdaBoostNC"),
        "piboost": Entry(".boosting.piboost:PIBoost"),
        "mc_hddt": Entry(".trees.hellinger:MCHDDT"),
        "hddt_ova": Entry(".multiclass.hddt_codes:HDDTOVA"),
        "hddt_ecoc": Entry(".multiclass.hddt_codes:HDDTECOC"),
        "imecoc_sparse": Entry(".multiclass.imecoc:ImECOCSparse"),
        "imecoc_dense": Entry(".multiclass.imecoc:ImECOCDense"),
        "imecoc_ova": Entry(".multiclass.imecoc:ImECOCOVA"),
        "fuzzy_imb_ecoc": Entry(".multiclass.fuzzy_imb:FuzzyImbECOC"),
        "dovo": Entry(".multiclass.dovo:DOVO"),
        "decoc": Entry(".multiclass.dovo:DECOC"),
        "multi_im_ova": Entry(".multiclass.multi_im:MultiIMOVA"),
        "multi_im_ovo": Entry(".multiclass.multi_im:MultiIMOVO"),
        "multi_im_oaho": Entry(".multiclass.multi_im:MultiIMOAHO"),
        "multi_im_ao": Entry(".multiclass.multi_im:MultiIMAO"),
    },
}


def names(role: Role) -> list[str]:
    """What a config may say for this step."""
    return [*([] if role == "classifier" else [NONE]), *REGISTRY[role]]
