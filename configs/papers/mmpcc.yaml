# "How to balance the bioinformatics data: pseudo-negative sampling", BMC Bioinformatics 2019.

# mmpcc.csv holds the figures that its authors print. docs/papers/mmpcc.md explains each choice.
# Rows are split one by one, as in the paper, although some are copies of others.
paper: mmpcc
dataset:
  - {name: cmc, positive: 2, group: none}
  - haberman
  - {name: solar_flare, group: none}
  - oil_spill
  - {name: pdna543, repeats: 1}
  - {name: pdna316, repeats: 1}
  - {name: snp, repeats: 1}
# The paper relabels before it splits, and scores the relabelled rows. We run it both ways.
protocol: {kind: kfold, folds: 5, repeats: 5, preprocess_before_split: [true, false]}
scaler: none
classifier: [lda, adaboost, random_forest, mlp]
methods:
  MMPCC:
    sampler:
      name: mmpcc
      redundancy: {sweep: [selected, negatives]}
      percentage: &sweep {sweep: [0%, 10%, 20%, 30%, 40%, 50%]}
  MAXR: {sampler: {name: maxr, percentage: *sweep}}
  MINR: {sampler: {name: minr, percentage: *sweep}}
  SMOTE: {sampler: {name: smote, percentage: *sweep}}
  # Not in the paper: a plain baseline with no sampler, and imbrun's own method.
  Weighted forest: {classifier: {name: random_forest, class_weight: balanced}}
  Auto (ours): {classifier: auto}
metrics: [sensitivity, specificity, accuracy, mcc]
published: mmpcc.csv
verdict:
  method: MMPCC
  rivals: [MAXR, MINR, SMOTE]
  baseline: Weighted forest
  each: redundancy
  metric: mcc
  where: {classifier: [lda, random_forest], percentage: 50%}
reference: Weighted forest

cells: shown  # Only what a table or a figure below shows is run.
tables:
  - {name: table1, kind: datasets, title: Table 1. Data sets}
  - name: table2
    title: Table 2. MMPCC on CMC
    where: {dataset: cmc, method: MMPCC}
    <<: &layout {rows: [metric, classifier, percentage], columns: [preprocess_before_split, redundancy]}
  - name: table3
    title: Table 3. MMPCC on Haberman
    where: {dataset: haberman, method: MMPCC}
    <<: *layout
  - name: table4
    title: Table 4. MMPCC and SMOTE on PDNA-316
    where: {dataset: pdna316, method: [MMPCC, SMOTE, Auto (ours)], classifier: &two [random_forest, mlp], percentage: [10%, 20%, 30%, 40%, 50%]}
    reference: SMOTE
    rows: [metric, classifier, percentage, method, redundancy]
    columns: preprocess_before_split
  - name: table5
    title: Table 5. MMPCC on Solar Flare
    where: {dataset: solar_flare, method: MMPCC, classifier: *two}
    <<: *layout
  - name: table6
    title: Table 6. MMPCC on Oil
    where: {dataset: oil_spill, method: MMPCC, classifier: *two}
    <<: *layout
  - name: comparison
    title: MCC of MMPCC and its rivals at 50%, and of two methods with no sampler
    metric: mcc
    where: {dataset: &uci [cmc, haberman, solar_flare, oil_spill], classifier: [lda, random_forest, auto], percentage: 50%}
    rows: [preprocess_before_split, classifier, method, redundancy]
    columns: dataset
  - name: best_printed
    kind: best_printed
    metric: mcc
    where: &plain {method: [Weighted forest, Auto (ours)], preprocess_before_split: false}
    note: The printed figures score relabelled rows, and these do not.
  - name: best_printed_unsampled
    kind: best_printed
    title: Against the best printed figures with no sampling
    metric: mcc
    where: *plain
    among: {percentage: 0%}
figures:
  - {name: printed, kind: published, metric: [sensitivity, mcc], lines: redundancy}
  - name: figure2
    title: Figure 2. MMPCC on PDNA-543
    where: {dataset: pdna543, method: MMPCC, classifier: *two}
    <<: &lines {metric: [sensitivity, mcc], x: percentage, lines: [preprocess_before_split, redundancy], panels: classifier}
  - name: figure3
    title: Figure 3. MMPCC on PDNA-316
    where: {dataset: pdna316, method: MMPCC, classifier: *two}
    <<: *lines
  - name: figure4
    title: Figure 4. MMPCC on SNP
    where: {dataset: snp, method: MMPCC, classifier: *two}
    <<: *lines
  - name: figure5
    title: Figure 5. MMPCC, MAXR and MINR on PDNA-316
    where: {dataset: pdna316, method: [MMPCC, MAXR, MINR], classifier: *two}
    x: percentage
    lines: [preprocess_before_split, method, redundancy]
    panels: [classifier, metric]
  - name: figure6
    title: Figure 6. MMPCC on Solar Flare
    where: {dataset: solar_flare, method: MMPCC, classifier: *two}
    <<: *lines
  - name: figure7
    title: Figure 7. MMPCC on Oil
    where: {dataset: oil_spill, method: MMPCC, classifier: *two}
    <<: *lines
  - name: comparison
    title: MCC of MMPCC and its rivals
    where: {dataset: *uci, classifier: [lda, random_forest]}
    metric: mcc
    x: percentage
    lines: [preprocess_before_split, method, redundancy]
    panels: [classifier, dataset]
