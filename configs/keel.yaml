# Do samplers or undersampling ensembles do better on the KEEL benchmark of imbalanced sets?
dataset: keel/*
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
  Balanced forest: {classifier: balanced_random_forest}
  RUSBoost: {classifier: rusboost}
  EasyEnsemble: {classifier: easy_ensemble}
  BalanceCascade: {classifier: balance_cascade}
  Self-paced: {classifier: self_paced_ensemble}
metrics: [f_value, g_mean, mcc, pr_auc]
figures:
  - {name: ranks_g_mean, kind: critical_difference, metric: g_mean}
  - {name: ranks_f_value, kind: critical_difference, metric: f_value}
  - {name: spread, kind: distribution, metric: [g_mean, f_value]}
