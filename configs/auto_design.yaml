# The half of the KEEL benchmark on which `auto` was designed: 50 sets, in whole families.
dataset:
  - keel/abalone*
  - keel/car*
  - keel/cleveland*
  - keel/ecoli*
  - keel/kr-vs-k*
  - keel/led7digit*
  - keel/pima
  - keel/poker*
  - keel/shuttle*
  - keel/vehicle*
  - keel/vowel0
  - keel/wisconsin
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
