"""Habits of papers that print many variants of their own, and mark few of them."""

import pytest

from tests.papers.layouts import pairs

UNTITLED = "A Study of Wading"


def test_a_combined_variant_does_not_displace_the_row_marked_as_theirs():
    rows = (
        "Model | EM; Heron, Two Losses (Ours) | 52.1; Heron, One Loss | 43.4;"
        "Heron, Combined Gates | 52.5; Gate Only | 46.5; Legs Only | 19.5; Beak Only | 15.5"
    )
    assert pairs(rows, "Ablations.").rstrip("?") == "52.1:52.5"
    assert pairs(rows, "Ablations.", ours=("Two Losses",)) == "52.1:52.5"


def test_an_ensemble_beside_the_single_model_takes_no_part_in_an_ablation():
    rows = "Model | F1; No gate | 65; No legs | 55; Heron (single) | 67; Heron (ensemble) | 72"
    assert pairs(rows, "Ablations.") == "67:65"


def test_a_row_between_two_of_theirs_is_no_sure_rival():
    rows = (
        "Model | EM; Finch [1] | 26; Wren [2] | 35; Full Sorter | 42; Count Sorter | 37;"
        "Cover Sorter | 40"
    )
    prose = "In Table 1, our full sorter outperforms the best. Our cover sorter is close."
    assert pairs(rows, title=UNTITLED, prose=prose) == "42:35?"


def test_the_values_of_a_setting_are_not_surely_methods():
    rows = "Kept | F1; top-3 | 47; top-5 | 50; top-10 | 51"
    abstract = "We propose a way to wade. Our model achieves the best results."
    assert pairs(rows, title=UNTITLED, abstract=abstract) == "51:50?"


def test_a_name_may_end_in_the_letter_a():
    rows = "Model | F1; Finch [1] | 70; GRU-A1 | 73; GRU-A2 | 72; Wren | 71"
    prose = "Our proposed GRU-A is in Table 1."
    assert pairs(rows, title=UNTITLED, prose=prose) == "73:71"


def test_their_model_that_replicates_earlier_results_is_a_rival():
    rows = "Model | F1; RNN | 70; CRF | 71; AC-GRU | 72"
    prose = "Our CRF model replicates the reported results. The proposed AC-GRU is in Table 1."
    assert pairs(rows, title=UNTITLED, prose=prose) == "72:71"


@pytest.mark.parametrize("theirs", ["Trained by us", "-"])
def test_citations_may_have_a_column_to_themselves(theirs):
    rows = (
        "Model | Training | F1; Finch | Lee et al. (2015) | 78; Wren | Kim et al. (2014) | 71;"
        f"CFN | {theirs} | 74; Lark | Kim et al. (2014) | 72"
    )
    assert pairs(rows, title=UNTITLED).rstrip("?") == "74:78"


def test_a_column_that_cites_every_row_says_nothing_of_whose_it_is():
    rows = "Model | Vectors | F1; Finch | Lee et al. (2015) | 71; Heron | Kim et al. (2014) | 74"
    assert pairs(rows) == "74:71"


def test_an_addition_beside_a_metric_is_no_method():
    rows = "Method | Channel | +Func | F1; Finch | 36 | 25 | 49; GWA | 74 | 54 | 65"
    assert pairs(rows, title=UNTITLED).replace("?", "") == "74:36 54:25 65:49"


def test_a_name_may_begin_with_a_preposition_in_capitals():
    rows = "Model | F1; Finch | 70; ON-GRU 1st layer | 69; ON-GRU 2nd layer | 73; Wren | 71"
    prose = "Our proposed ON-GRU is in Table 1."
    assert pairs(rows, title=UNTITLED, prose=prose).rstrip("?") == "73:71"


def test_a_stronger_rival_that_ends_the_last_pair_is_asked_about_in_the_first():
    rows = (
        "Model | F1; Heron en-fr | 82; Finch en-fr | 66; Heron en-de | 80; Finch en-de | 67;"
        "Wren [1] | 79"
    )
    assert pairs(rows) == "82:66? 80:79"
