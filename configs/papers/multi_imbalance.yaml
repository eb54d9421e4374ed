# Bi & Zhang 2018, Knowledge-Based Systems, doi:10.1016/j.knosys.2018.05.037: their comparison of
# the 18 methods of the Multi_Imbalance toolbox (Zhang et al. 2019).

# multi_imbalance.csv holds figures that they print. docs/papers/multi_imbalance.md explains each choice.
# Rows are split one by one, as in the paper, although some are copies of others.
paper: multi_imbalance
dataset:
  - wine
  - {name: glass, group: none}
  - dermatology
  - automobile
  - satimage
  - {name: page_blocks, group: none}
  - {name: thyroid, group: none}  # Your own copy, with the toolbox's folds.
protocol: {kind: kfold, folds: 5}
scaler: none
methods:
  # Where our default is not the toolbox's setting, the setting is written out.
  CART: {classifier: &tree {name: cart, min_samples_split: 10}}
  AdaBoost.M1: {classifier: {name: adaboost_m1, estimator: *tree}}
  SAMME: {classifier: {name: samme, estimator: *tree}}
  AdaC2.M1: {classifier: {name: adac2_m1, estimator: *tree, min_cost: 0.00001}}
  AdaBoost.NC: {classifier: {name: adaboost_nc, estimator: *tree}}
  PIBoost: {classifier: {name: piboost, estimator: *tree, row_weights: shared}}
  MC-HDDT: {classifier: {name: mc_hddt, cutoff: 10}}
  HDDT+OVA: {classifier: {name: hddt_ova, cutoff: 10}}
  HDDT+ECOC: {classifier: {name: hddt_ecoc, cutoff: 10}}
  imECOC+sparse: {classifier: {name: imecoc_sparse, estimator: *tree}}
  imECOC+dense: {classifier: {name: imecoc_dense, estimator: *tree}}
  imECOC+OVA: {classifier: {name: imecoc_ova, estimator: *tree}}
  FuzzyImb+ECOC: {classifier: {name: fuzzy_imb_ecoc, strategy: W6}}
  DOVO: {classifier: dovo}
  DECOC: {classifier: decoc}
  Multi-IM+OVA: {classifier: multi_im_ova}
  Multi-IM+OVO: {classifier: multi_im_ovo}
  Multi-IM+OAHO: {classifier: {name: multi_im_oaho, claim: first}}
  Multi-IM+A&O: {classifier: multi_im_ao}
  # Not in the paper: imbrun's own method.
  Auto (ours): {classifier: auto}
metrics: [accuracy, g_mean, f_value, mcc, fit_seconds, predict_seconds]
published: multi_imbalance.csv
reference: CART
verdict:
  method: DECOC
  rivals:
    [AdaBoost.M1, SAMME, AdaC2.M1, AdaBoost.NC, PIBoost, MC-HDDT, HDDT+OVA, HDDT+ECOC, imECOC+sparse,
     imECOC+dense, imECOC+OVA, FuzzyImb+ECOC, DOVO, Multi-IM+OVA, Multi-IM+OVO, Multi-IM+OAHO, Multi-IM+A&O]
  baseline: CART
  metric: [accuracy, g_mean]
tables:
  - {name: data, kind: datasets, title: Data sets}
  - name: tableA1
    title: Table A1. Accuracy
    metric: accuracy
    note: &differ But for thyroid, our folds differ from those of the printed values, and so do some of our copies of the data.
    <<: &layout {rows: method, columns: dataset}
  - {name: tableA2, title: Table A2. G-mean, metric: g_mean, note: *differ, <<: *layout}
  - {name: f_value, title: Macro F, metric: f_value, <<: *layout}
  - {name: mcc, title: MCC, metric: mcc, <<: *layout}
  - {name: fit_seconds, metric: fit_seconds, <<: *layout}
  - {name: predict_seconds, metric: predict_seconds, <<: *layout}
  - {name: best_printed, kind: best_printed, metric: [accuracy, g_mean], where: {method: Auto (ours)}}
figures:
  - {name: printed, kind: published, metric: [accuracy, g_mean]}
  - {name: ranks, kind: critical_difference, metric: g_mean}
