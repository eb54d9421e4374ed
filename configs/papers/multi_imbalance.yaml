# The 18 methods of the Multi_Imbalance toolbox (Zhang et al. 2019), as Bi & Zhang 2018 compare them.
# multi_imbalance.csv holds figures that Bi & Zhang print. docs/papers/multi_imbalance.md explains
# each choice.
dataset: [wine, glass, dermatology, automobile]
protocol: {kind: kfold, folds: 5}
scaler: none
methods:
  CART: {classifier: {name: cart, min_samples_split: 10}}
  AdaBoost.M1: {classifier: adaboost_m1}
  SAMME: {classifier: samme}
  AdaC2.M1: {classifier: adac2_m1}
  AdaBoost.NC: {classifier: adaboost_nc}
  PIBoost: {classifier: piboost}
  MC-HDDT: {classifier: mc_hddt}
  HDDT+OVA: {classifier: hddt_ova}
  HDDT+ECOC: {classifier: hddt_ecoc}
  imECOC+sparse: {classifier: imecoc_sparse}
  imECOC+dense: {classifier: imecoc_dense}
  imECOC+OVA: {classifier: imecoc_ova}
  FuzzyImb+ECOC: {classifier: fuzzy_imb_ecoc}
  DOVO: {classifier: dovo}
  DECOC: {classifier: decoc}
  Multi-IM+OVA: {classifier: multi_im_ova}
  Multi-IM+OVO: {classifier: multi_im_ovo}
  Multi-IM+OAHO: {classifier: multi_im_oaho}
  Multi-IM+A&O: {classifier: multi_im_ao}
metrics: [accuracy, g_mean, f_value, mcc, fit_seconds, predict_seconds]
published: multi_imbalance.csv
reference: CART
verdict: {method: DECOC, baseline: CART, metric: [accuracy, g_mean]}
tables:
  - {name: data, kind: datasets, title: Data sets}
  - name: tableA1
    title: Table A1. Accuracy
    metric: accuracy
    note: &differ Our folds, and some of our copies of the data, differ from those of the printed figures.
    <<: &layout {rows: method, columns: dataset}
  - {name: tableA2, title: Table A2. G-mean, metric: g_mean, note: *differ, <<: *layout}
  - {name: f_value, title: Macro F, metric: f_value, <<: *layout}
  - {name: mcc, title: MCC, metric: mcc, <<: *layout}
  - {name: fit_seconds, title: Seconds to fit, metric: fit_seconds, <<: *layout}
  - {name: predict_seconds, title: Seconds to predict, metric: predict_seconds, <<: *layout}
figures:
  - {name: printed, kind: published, metric: [accuracy, g_mean]}
  - {name: ranks, kind: critical_difference, metric: g_mean}
