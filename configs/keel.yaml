# Samplers, undersampling ensembles, boosters and `auto` on the KEEL benchmark of imbalanced sets.
# It needs the extra `boosting`.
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
  Tuned forest: {classifier: {name: random_forest, threshold: tune}}
  Extra trees: {classifier: extra_trees}
  Balanced forest: {classifier: balanced_random_forest}
  RUSBoost: {classifier: rusboost}
  EasyEnsemble: {classifier: easy_ensemble}
  BalanceCascade: {classifier: balance_cascade}
  Self-paced: {classifier: self_paced_ensemble}
  LightGBM: {classifier: lightgbm}
  Balanced LightGBM: {classifier: {name: lightgbm, class_weight: balanced}}
  XGBoost: {classifier: xgboost}
  Balanced XGBoost: {classifier: {name: xgboost, class_weight: balanced}}
  # These have the same probabilities, and differ only in the classes that they predict.
  Auto: {classifier: {name: auto, metric: {sweep: [mcc, f_value, g_mean]}}}
metrics: [f_value, g_mean, mcc, pr_auc, brier]
reference: Auto

tables:
  - {name: f_value, metric: f_value, where: &for_f {classifier.metric: f_value}, mean_row: true}
  - {name: g_mean, metric: g_mean, where: &for_g {classifier.metric: g_mean}, mean_row: true}
  - {name: mcc, metric: mcc, where: &default {classifier.metric: mcc}, mean_row: true}
  - {name: pr_auc, metric: pr_auc, where: *default, mean_row: true}
  - {name: mcc_by_imbalance, metric: mcc, where: *default, rows: method, columns: imbalance_band}

  # `auto` at its default, and then with `metric` set to the table's.
  - {name: ranks, kind: ranks, where: *default}
  - {name: ranks_f_value, kind: ranks, metric: f_value, where: *for_f}
  - {name: ranks_g_mean, kind: ranks, metric: g_mean, where: *for_g}

  # The same on the families that had no part in its design. They include all that a paper uses.
  - name: held_out
    kind: ranks
    where:
      classifier.metric: mcc
      dataset: &held_out
        [keel/dermatology*, keel/flare*, keel/glass*, keel/haberman, keel/iris0, keel/kddcup*,
         keel/lymphography*, keel/new_thyroid*, keel/page-blocks*, keel/segment0,
         keel/winequality*, keel/yeast*, keel/zoo*]
  - name: held_out_f_value
    kind: ranks
    metric: f_value
    where: {classifier.metric: f_value, dataset: *held_out}
  - name: held_out_g_mean
    kind: ranks
    metric: g_mean
    where: {classifier.metric: g_mean, dataset: *held_out}

  # And on those on which it was designed.
  - name: design
    kind: ranks
    where:
      classifier.metric: mcc
      dataset: &design
        [keel/abalone*, keel/car*, keel/cleveland*, keel/ecoli*, keel/kr-vs-k*, keel/led7digit*,
         keel/pima, keel/poker*, keel/shuttle*, keel/vehicle*, keel/vowel0, keel/wisconsin]
  - name: design_f_value
    kind: ranks
    metric: f_value
    where: {classifier.metric: f_value, dataset: *design}
  - name: design_g_mean
    kind: ranks
    metric: g_mean
    where: {classifier.metric: g_mean, dataset: *design}

figures:
  - {name: ranks_mcc, kind: critical_difference, metric: mcc, where: *default}
  - {name: ranks_g_mean, kind: critical_difference, metric: g_mean, where: *for_g}
  - {name: ranks_f_value, kind: critical_difference, metric: f_value, where: *for_f}
  - {name: ranks_pr_auc, kind: critical_difference, metric: pr_auc, where: *default}
  - {name: spread, kind: distribution, metric: [mcc, pr_auc], where: *default}
