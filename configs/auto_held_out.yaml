# The half of the KEEL benchmark that had no part in the design of `auto`: 50 sets, in whole families.
# It has every family that one of the papers uses.
dataset:
  - keel/dermatology*
  - keel/flare*
  - keel/glass*
  - keel/haberman
  - keel/iris0
  - keel/kddcup*
  - keel/lymphography*
  - keel/new_thyroid*
  - keel/page-blocks*
  - keel/segment0
  - keel/winequality*
  - keel/yeast*
  - keel/zoo*
protocol: {kind: kfold, folds: 5, repeats: 2}
classifier: cart
methods:
  CART: {}
  Undersampling: {sampler: random_under}
  NearMiss: {sampler: near_miss}
  SMOTE: {sampler: smote}
  SMOTE-ENN: {sampler: smote_enn}
  SMOTE-Tomek: {sampler: smote_tomek}
  Forest: {classifier: random_forest}
  Tuned forest: {classifier: {name: random_forest, threshold: tune}}
  Balanced forest: {classifier: balanced_random_forest}
  RUSBoost: {classifier: rusboost}
  EasyEnsemble: {classifier: easy_ensemble}
  BalanceCascade: {classifier: balance_cascade}
  Self-paced: {classifier: self_paced_ensemble}
  LightGBM: {classifier: lightgbm}
  Balanced LightGBM: {classifier: {name: lightgbm, class_weight: balanced}}
  XGBoost: {classifier: xgboost}
  Balanced XGBoost: {classifier: {name: xgboost, class_weight: balanced}}
  # These three have the same probabilities, and differ only in the classes that they predict.
  Auto: {classifier: auto}
  Auto for F-value: {classifier: {name: auto, metric: f_value}}
  Auto for G-mean: {classifier: {name: auto, metric: g_mean}}
metrics: [f_value, g_mean, mcc, pr_auc, brier, seconds]
