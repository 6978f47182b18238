import pytest

from bestofk.data.prose import sentences, tables_cited
from tests.papers.making import paper, table_html

ROWS = "Method | Alpine | Boreal\nFinch [1] | 70.1 | 61.0\nHeron (ours) | 75.0 | 63.2"

STATED = [
    ("All results are averaged over five runs.", "runs", 5),
    ("We train for a maximum of 10 epochs over 5 random seeds.", "runs", 5),
    ("We run each experiment with 3 different random seeds.", "runs", 3),
    ("Each experiment is repeated 10 times and we report the mean.", "runs", 10),
    ("We train every model three times and report the average accuracy.", "runs", 3),
    ("We report the mean of 100 runs with random weight initializations.", "runs", 100),
    ("We repeat our experiments for 10 random seed initializations.", "runs", 10),
    ("Scores are the median over 5 downstream trials.", "runs", 5),
    ("We conduct 20 independent runs per method.", "runs", 20),
    ("Mean accuracy across 10 random splits is shown.", "runs", 10),
    ("Numbers are the average of 4 experiments.", "runs", 4),
    ("We use seeds {1, 2, 3} and report the mean accuracy.", "runs", 3),
    ("We repeat the procedure twice and report the average.", "runs", 2),
    ("We report the mean and standard deviation.", "plus_minus", "sd"),
    ("Here ± denotes one standard error.", "plus_minus", "se"),
    ("We report 95% confidence intervals.", "plus_minus", "ci95"),
    ("We run a random search with 60 trials.", "k", 60),
    ("We perform 200 iterations of Bayesian optimization.", "k", 200),
    ("The hyperparameter search covered 48 configurations.", "k", 48),
    ("We run Optuna for 50 iterations per dataset.", "k", 50),
    ("We sample 1,000 architectures and keep the best.", "k", 1000),
    ("We train with 5 seeds and report the best result.", "k", 5),
    ("We tune the rate in {1e-3, 3e-4, 1e-4} and dropout in {0.1, 0.3}.", "k", 6),
    ("We use a grid search over p, q ∈ {0.25, 0.5, 1, 2}.", "k", 16),
    ("The learning rate is selected from [0.1, 0.01, 0.001].", "k", 3),
    ("We search the learning rate among 1e-5, 2e-5, 3e-5 and 5e-5.", "k", 4),
    ("The dropout ratio is tuned in {0.0, 0.1, ..., 0.8}.", "k", 9),
    ("The learning rate is searched in {10^-2, 10^-3, 10^-4}.", "k", 3),
    ("We consider a sweep with batch sizes ∈ {16, 32} and rates ∈ {1e-5, 2e-5, 3e-5}.", "k", 6),
    ("Hyperparameters were tuned on the development set.", "chosen_on", "validation"),
    ("We keep the checkpoint with the lowest validation loss.", "chosen_on", "validation"),
    ("The validation set is used for model selection.", "chosen_on", "validation"),
    ("We apply early stopping based on dev F1.", "chosen_on", "validation"),
    ("We use 10% of the data as a validation set to tune λ.", "chosen_on", "validation"),
    ("Training stops if validation loss does not fall for 5 epochs.", "chosen_on", "validation"),
    ("The penalty C is chosen by 5-fold cross-validation.", "chosen_on", "validation"),
    ("We test the model that performs best on the validation set.", "chosen_on", "validation"),
    ("The best model on the dev set is evaluated on the test set.", "chosen_on", "validation"),
    ("We select the checkpoint based on test accuracy.", "chosen_on", "test"),
    ("We report the best test accuracy over all epochs.", "chosen_on", "test"),
    ("We use Bayesian optimization to set the weights.", "adaptive", True),
    ("Alpine has 8,000 training and 1,250 test examples.", "n", 1250),
    ("On Boreal we evaluate on a random subset of 500 questions.", "n", 500),
    ("We evaluate on 300 problems from Boreal.", "n", 300),
    ("Alpine consists of 812 web navigation tasks.", "n", 812),
    ("We tune Heron and the baselines on the validation set.", "chosen_on", "validation"),
    ("We found the best learning rate using the dev set.", "chosen_on", "validation"),
    ("The best epoch is determined by validation AUC.", "chosen_on", "validation"),
    ("We use the validation set for early stopping.", "chosen_on", "validation"),
    ("We report the test accuracy at the best validation epoch.", "chosen_on", "validation"),
    ("We report test results of the best validation checkpoint.", "chosen_on", "validation"),
    (
        "The remaining 10% serve as validation set for hyper-parameter tuning.",
        "chosen_on",
        "validation",
    ),
    (
        "The model with the highest validation accuracy is used for testing.",
        "chosen_on",
        "validation",
    ),
    ("We saved the weights achieving the lowest validation error.", "chosen_on", "validation"),
    ("Model selection is based on validation performance.", "chosen_on", "validation"),
    ("We use held-out validation data for architecture search.", "chosen_on", "validation"),
    (
        "We fix α = 0.5, which gave the best result on the validation set.",
        "chosen_on",
        "validation",
    ),
    ("Hyperparameters are validated on 10% of the training data.", "chosen_on", "validation"),
    ("We set the threshold on the dev set.", "chosen_on", "validation"),
    ("All design choices were made on the validation split.", "chosen_on", "validation"),
    ("Results are averaged over 3 seeds.", "runs", 3),
    ("All experiments are run 3 times and the average is reported.", "runs", 3),
    ("We report the average over three runs.", "runs", 3),
    ("The results are averaged across 10 independent runs.", "runs", 10),
    ("We average the results of five runs.", "runs", 5),
    ("Each result is the mean of five training runs.", "runs", 5),
    ("We perform each experiment five times.", "runs", 5),
    ("Each experiment was carried out 5 times.", "runs", 5),
    ("We report mean ± std (n = 5 seeds).", "runs", 5),
    ("We report mean accuracy (5 runs).", "runs", 5),
    ("We use three (3) random seeds.", "runs", 3),
    ("Each setting is run for 10 times and we take the mean.", "runs", 10),
    ("We train 5 models with different initializations and report their mean.", "runs", 5),
    ("We run all methods with five seeds each.", "runs", 5),
    ("Ten runs were performed and we give the mean.", "runs", 10),
    ("We report the median of 3 fine-tuning runs.", "runs", 3),
    ("Results are the average of 3 repeated experiments.", "runs", 3),
    ("Each method is evaluated over 5 random train/test splits.", "runs", 5),
    ("The search was run with CMA-ES for 1000 trials.", "k", 1000),
    ("We sample about 1000 models during the architecture search.", "k", 1000),
    ("We tried 20 hyperparameter settings.", "k", 20),
    ("We evaluate 36 combinations of hyperparameters.", "k", 36),
    ("We run 64 random search trials.", "k", 64),
    ("We give each method a budget of 100 hyperparameter tuning trials.", "k", 100),
    ("We search over learning rates (1e-4, 3e-4, 1e-3).", "k", 3),
    ("We sweep over 5 learning rates.", "k", 5),
    ("We tried dropout rates of 0.1, 0.3, and 0.5 and kept the best.", "k", 3),
    ("The batch size is chosen from 16, 32 or 64.", "k", 3),
    ("We vary the weight λ in {0.1, 0.5, 1} and report the best result.", "k", 3),
    ("We tune the number of layers from 1 to 4.", "k", 4),
    ("We search λ from 0.1 to 0.9 with a step of 0.1.", "k", 9),
    ("The regulariser is tuned in {10^-5, 10^-4, ..., 10^-1}.", "k", 5),
    ("We use a grid search of size 72.", "k", 72),
]

SILENT = [
    "The best earlier model achieved 49.0 on the dev set.",
    "We adopt architectures which were thoroughly validated before.",
    "We tune all models. Labels are Y = {0, 1} for binary tasks.",
    "We select 5,000 images as the validation set and train the model on the rest.",
    "The block is repeated 12 times.",
    "Our model is 3 times faster than the baseline in all experiments.",
    "Inference time is averaged over 100 runs.",
    "Figure 2 shows the return averaged over 10 seeds.",
    "Weights are initialized from a normal with a standard deviation of 0.02.",
    "We use beam search with lengths in {4, 8, 16}.",
    "Earlier work tunes hyperparameters as in [3, 7, 12].",
    "We tune the learning rate in [0.001, 0.1].",
    "We randomly select 10% of the training data for the validation set.",
    "Our model achieves the best results on the validation set.",
    "We fine-tune the model and evaluate it on the dev set.",
    "We did not tune any hyperparameters on the validation set.",
    "The test set is never used to select a model.",
    "For Finch, the learning rate is searched in {0.1, 0.01}.",
    "The baselines were tuned on the validation set by their authors.",
    "Bayesian optimization is a popular approach.",
    "We use Alpine. As the TundraQA test set is hidden, we use 900 test queries.",
    "We use Alpine and TundraQA, which has 900 test queries.",
    "Alpine contains 60,000 training problems.",
]


def stated(*prose, **parts):
    return [(fact.name, fact.value) for fact in paper(*prose, rows=ROWS, **parts).facts]


@pytest.mark.parametrize(("sentence", "name", "value"), STATED)
def test_a_stated_fact_is_found_with_its_quote(sentence, name, value):
    facts = paper("We begin here. " + sentence, rows=ROWS).facts
    (fact,) = (one for one in facts if one.name == name)
    assert (fact.name, fact.value, fact.quote) == (name, value, sentence)
    assert "Experiments" in fact.where


@pytest.mark.parametrize("sentence", SILENT)
def test_no_fact_is_invented(sentence):
    assert stated(sentence) == []


@pytest.mark.parametrize(
    ("sentence", "name"),
    [
        ("Best results over 40 runs.", "k"),
        ("The best of 40 runs.", "k"),
        ("Accuracy (max over 40 seeds).", "k"),
        ("Lowest test error (%) among 40 independent runs.", "k"),
        ("Scores are the best run out of 40 trials.", "k"),
        ("We report the best of 40 runs in mean average precision.", "k"),
        ("Best accuracy across 40 seeds, averaged over 8 tasks.", "k"),
        ("Each model is trained 40 times, and the best result is reported.", "k"),
        ("Best results over 40 runs; the winner is in bold.", "k"),
        ("Results over 40 runs, with the best in bold.", "runs"),
        ("The best results over 40 runs are in bold.", "runs"),
        ("Top-1 accuracy results over 40 runs.", "runs"),
        ("Max average return over 40 trials.", "runs"),
        ("Mean of the best accuracy over 40 runs.", "runs"),
        ("Best results over 40 runs (± std).", "runs"),
        ("Results of the best configuration over 40 seeds.", "runs"),
    ],
)
def test_the_best_of_several_runs_is_a_search_and_no_mean(sentence, name):
    for found in (stated(sentence), stated(caption=sentence)):
        assert [one for one in found if one[0] in ("k", "runs")] == [(name, 40)]


def test_runs_are_no_mean_where_the_caption_gives_their_best():
    said = "We conduct 40 independent runs."
    assert stated(said, caption="Best results over 40 runs.") == [("k", 40)]


def test_a_caption_speaks_for_its_table_alone():
    other = table_html(ROWS, "More results, averaged over 7 seeds.", 2)
    (fact,) = paper(rows=ROWS, more=other).facts
    assert (fact.value, fact.tables) == (7, ("2",))


def test_runs_of_one_test_set_are_not_those_of_the_others():
    (fact,) = paper("Boreal results are averaged over 16 runs.", rows=ROWS).facts
    assert (fact.value, fact.task) == (16, "Boreal")


def test_sizes_and_grids_are_read_from_tables():
    sizes = table_html("Dataset | Train | Test\nAlpine | 9,000 | 1,500", "Dataset statistics.", 2)
    space = "Setting | Values\nrate | {0.1, 0.01, 0.001}\nwidth | 64, 128\ndepth | 4"
    found = paper(rows=ROWS, more=sizes + table_html(space, "Hyperparameter search space.", 3))
    assert {(one.name, one.value, one.task, one.basis) for one in found.facts} == {
        ("n", 1500, "Alpine", "reported"),
        ("k", 6, "", "derived"),
    }


def test_sentences_and_references():
    text = "As Lee et al. Found, e.g. In Tab. 2 we get 0.5. Tables 3-5 and A1 agree."
    assert len(sentences(text)) == 2
    assert set(tables_cited(text)) == {"2", "3", "4", "5", "A1"}


@pytest.mark.parametrize(
    ("sentence", "stated"),
    [
        ("We use 10-fold stratified CV and report the mean accuracy.", {"folds": 10, "runs": 10}),
        ("We report results after tuning by 5-fold cross-validation.", {"chosen_on": "validation"}),
        ("All experiments were performed in triplicate.", {"runs": 3}),
        ("The test set of Alpine contains 2,163 recordings.", {"n": 2163}),
        ("We ran a random search with 60 samples.", {"k": 60}),
        ("We try five prompts and report the best one.", {"k": 5}),
        ("The loss increases three-fold with depth.", {}),
    ],
)
def test_the_wording_of_other_fields(sentence, stated):
    assert {one.name: one.value for one in paper(sentence).facts} == stated
