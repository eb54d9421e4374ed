from pathlib import Path


def test_a_table_of_data_sets(study):
    study(dataset=["wine", "haberman"], tables={"name": "t", "kind": "datasets"})
    assert Path("out/tables/t.csv").read_text().splitlines()[1:] == [
        "wine,value,178,13,3,48,71,1.47916666667",
        "haberman,value,306,3,2,81,225,2.77777777778",
    ]
