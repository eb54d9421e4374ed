# Chen, Dou, Fan & Song 2023, "Robust semi-supervised classification for imbalanced and incomplete
# data", Journal of Intelligent & Fuzzy Systems, pp. 2781-2797, doi:10.3233/JIFS-230658.

# ssc_rifid.csv holds the figures that its authors print. docs/papers/ssc_rifid.md explains each choice.
# Rows are split one by one, as in the paper, although some are copies of others.
paper: ssc_rifid
dataset:
  - wine
  - name: meu_mobile
    class_sizes: {1: 51, 2: 46, 3: 42, 4: 37, 5: 35}
    note: &subset approximate, since the paper's rows are unknown; ours match its total and extremes
  - {name: libras, group: none}
  - dermatology
  - {name: mice_protein, group: none}
  - {name: epileptic, group: none, class_sizes: &sizes {1: 427, 2: 480, 3: 620, 4: 829, 5: 1365}, note: *subset}
  - satimage
  - {name: mice_protein, label: mice_protein by mouse}
  - {name: epileptic, label: epileptic by recording, class_sizes: *sizes, note: *subset}
protocol: {kind: kfold, folds: 10}
label_ratio: 50%
# The paper does not say how test rows are repaired. With `train` they stay whole, which is kindest
# to its method. Tables 2 to 5 also have `all`, where they lose values too.
missing_rate: [{rate: 20%, rows: [train, all]}, {rate: 40%, rows: [train, all]}]
pollution: [0, {rate: 5%, sigma: [1, 2, 3, 4, 5]}]

semi_supervised: self_training
classifier: [c45, logistic_regression, {name: mlp, hidden_layer_sizes: [32, 16]}]
methods:
  SSC-EMAD: &emad {imputer: em, sampler: adasyn}
  SSC-KNMW: &knmw {imputer: knn, sampler: mwmote}
  SSC-NMKS: &nmks {imputer: nmf, sampler: kmeans_smote}
  SSC-FID: &fid {imputer: fid, sampler: fid}
  SSC-RIFID: &rifid {imputer: rifid, sampler: rifid}
  SSC-Naive: &naive {imputer: drop}
  SSSVM-EMAD: {<<: [&s3vm {semi_supervised: none, classifier: s3vm}, *emad]}
  SSSVM-KNMW: {<<: [*s3vm, *knmw]}
  SSSVM-NMKS: {<<: [*s3vm, *nmks]}
  SSSVM-FID: {<<: [*s3vm, *fid]}
  SSSVM-RIFID: {<<: [*s3vm, *rifid]}
  SSSVM-Naive: {<<: [*s3vm, *naive]}
  # Not in the paper: a plain baseline that neither samples nor uses the unlabelled rows,
  # and imbrun's own method.
  SVM: {imputer: em, semi_supervised: none, classifier: {name: svm, class_weight: balanced}}
  Auto (ours): {semi_supervised: none, classifier: auto}
metrics: [f_value, g_mean_ovr]
published: ssc_rifid.csv
verdict:
  method: SSC-RIFID
  rivals: [SSC-EMAD, SSC-KNMW, SSC-NMKS, SSC-FID, SSC-Naive]
  baseline: SVM
  each: rows
  where:
    dataset: &seven [wine, meu_mobile, libras, dermatology, mice_protein, epileptic, satimage]
    sigma: 5
reference: SSC-RIFID

cells: shown  # Only what a table or a figure below shows is run.
tables:
  - name: table1
    kind: datasets
    title: Table 1. Data sets
    where: {dataset: *seven}
  - name: table2
    title: Table 2. C4.5, 20% missing
    <<: &both {rows: [rows, method, metric], columns: dataset}
    where: {dataset: *seven, classifier: [c45, svm, auto], missing_rate: 20%, pollution: 0}
  - name: table3
    title: Table 3. C4.5, 40% missing
    <<: *both
    where: {dataset: *seven, classifier: [c45, svm, auto], missing_rate: 40%, pollution: 0}
  - name: table4
    title: Table 4. C4.5, 20% missing, 5% outliers
    <<: *both
    where: {dataset: *seven, classifier: [c45, svm, auto], missing_rate: 20%, pollution: 5%, sigma: 5}
  - name: table5
    title: Table 5. C4.5, 40% missing, 5% outliers
    <<: *both
    where: {dataset: *seven, classifier: [c45, svm, auto], missing_rate: 40%, pollution: 5%, sigma: 5}
  - name: table6
    title: Table 6. SSSVM, 20% missing, 5% outliers
    reference: SSSVM-RIFID
    <<: &layout {rows: [method, metric], columns: dataset}
    where: {dataset: *seven, rows: train, classifier: [s3vm, svm, auto], missing_rate: 20%, pollution: 5%, sigma: 5}
  - name: table7
    title: Table 7. SSSVM, 40% missing, 5% outliers
    reference: SSSVM-RIFID
    <<: *layout
    where: {dataset: *seven, rows: train, classifier: [s3vm, svm, auto], missing_rate: 40%, pollution: 5%, sigma: 5}
  - name: table8
    kind: test
    title: Table 8. SSC with C4.5 against SSSVM, 5% outliers
    where: {dataset: *seven, rows: train, classifier: [c45, s3vm], pollution: 5%, sigma: 5}
    columns: [missing_rate, metric]
    pairs:
      - [SSC-EMAD, SSSVM-EMAD]
      - [SSC-KNMW, SSSVM-KNMW]
      - [SSC-NMKS, SSSVM-NMKS]
      - [SSC-FID, SSSVM-FID]
      - [SSC-RIFID, SSSVM-RIFID]
      - [SSC-Naive, SSSVM-Naive]
  - name: table9
    kind: printed
    title: Table 9. What the authors credit each method with
    note: Our SSSVM is linear, and takes many classes, each against the rest.
  - name: appendix_network_20
    title: Appendix. Neural network, 20% missing
    <<: *layout
    where: {dataset: *seven, rows: train, classifier: [mlp, svm, auto], missing_rate: 20%, pollution: 0}
  - name: appendix_network_40
    title: Appendix. Neural network, 40% missing
    <<: *layout
    where: {dataset: *seven, rows: train, classifier: [mlp, svm, auto], missing_rate: 40%, pollution: 0}
  - name: appendix_network_20_polluted
    title: Appendix. Neural network, 20% missing, 5% outliers
    <<: *layout
    where: {dataset: *seven, rows: train, classifier: [mlp, svm, auto], missing_rate: 20%, pollution: 5%, sigma: 5}
  - name: appendix_network_40_polluted
    title: Appendix. Neural network, 40% missing, 5% outliers
    <<: *layout
    where: {dataset: *seven, rows: train, classifier: [mlp, svm, auto], missing_rate: 40%, pollution: 5%, sigma: 5}
  - name: appendix_logistic_20
    title: Appendix. Logistic regression, 20% missing
    <<: *layout
    where: {dataset: *seven, rows: train, classifier: [logistic_regression, svm, auto], missing_rate: 20%, pollution: 0}
  - name: appendix_logistic_40
    title: Appendix. Logistic regression, 40% missing
    <<: *layout
    where: {dataset: *seven, rows: train, classifier: [logistic_regression, svm, auto], missing_rate: 40%, pollution: 0}
  - name: appendix_logistic_20_polluted
    title: Appendix. Logistic regression, 20% missing, 5% outliers
    <<: *layout
    where: {dataset: *seven, rows: train, classifier: [logistic_regression, svm, auto], missing_rate: 20%, pollution: 5%, sigma: 5}
  - name: table17
    title: Table 17. Logistic regression, 40% missing, 5% outliers
    <<: *layout
    where: {dataset: *seven, rows: train, classifier: [logistic_regression, svm, auto], missing_rate: 40%, pollution: 5%, sigma: 5}
  - name: by_group
    title: Split by row and by subject. C4.5, 20% missing
    <<: *layout
    where:
      dataset: [mice_protein, mice_protein by mouse, epileptic, epileptic by recording]
      rows: train
      classifier: [c45, svm, auto]
      missing_rate: 20%
      pollution: 0
  - name: best_printed
    kind: best_printed
    title: Against the best printed figures, with whole test rows
    where: {dataset: *seven, rows: train, method: [SVM, Auto (ours)], sigma: 5}
  - name: best_printed_incomplete
    kind: best_printed
    title: Against the best printed figures, with incomplete test rows
    where: {dataset: *seven, rows: all, method: [SVM, Auto (ours)], sigma: 5}
figures:
  - {name: printed, kind: published, panels: rows}
  - name: figure4
    title: Figure 4. C4.5, 20% missing, 5% outliers at distance sigma
    <<: &sweep {metric: g_mean_ovr, x: sigma}
    where: {dataset: dermatology, rows: train, classifier: [c45, svm], missing_rate: 20%}
  - name: figure5
    title: Figure 5. C4.5, 20% missing, 5% outliers at distance sigma
    <<: *sweep
    where: {dataset: epileptic, rows: train, classifier: [c45, svm], missing_rate: 20%}
  - name: figure6
    title: Figure 6. C4.5, 20% missing, 5% outliers at distance sigma
    <<: *sweep
    where: {dataset: mice_protein, rows: train, classifier: [c45, svm], missing_rate: 20%}
