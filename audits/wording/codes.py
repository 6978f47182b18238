"""Every finding's code, when it is raised, and the question that it puts to the authors."""

from dataclasses import dataclass

from bestofk.audits.result import Withheld


@dataclass(frozen=True)
class Code:
    raised: str
    question: str = ""
    why: str = ""


CODES = {
    "adaptive_search": Code("The search was adaptive"),
    "ambiguous_size": Code("n comes from a name with several readings"),
    "assumed_direction": Code("Nothing says which way is better"),
    "assumed_noise": Code("A usual size or a binomial stand-in was used"),
    "assumed_scale": Code("Possible ratings were read as percentages"),
    "at_chance": Code(
        "Nobody beats guessing on a task",
        "Does the ranking stay the same without the tasks on which scores are at chance?",
        "Such tasks add noise to the average and no information.",
    ),
    "average_mismatch": Code(
        "A printed average is no mean of its cells",
        "How was the printed average computed, and with what weights?",
        "The cells of the table give a different average.",
    ),
    "biased_protocol": Code(
        "Tuning or training saw the scored data",
        "Could you repeat the evaluation with the tuning kept apart from the data that is scored?",
        "Tuning on data that is later scored flatters the result.",
    ),
    "borrowed_spread": Code("One row's SD stands in for another's"),
    "clustered": Code("Noise is measured between clusters"),
    "constant_predictor": Code(
        "Always giving one label scores the same",
        "Could you share the distribution of predicted labels on each task?",
        "A score equals what always giving one label would get.",
    ),
    "dominant_task": Code(
        "One family has most of the weight or variance",
        "Does the lead remain when the task that dominates the average is given less weight?",
        "One task supplies most of the average's weight or spread.",
    ),
    "duplicate_candidates": Code(
        "Two names have identical results",
        "Are the candidates with identical results distinct models?",
        "Duplicates change how many different candidates were compared.",
    ),
    "excess_gap": Code("Held out, the winner drops more than the field"),
    "few_clusters": Code("Under 30 clusters"),
    "few_items": Code("Under 30 items"),
    "fragile_winner": Code(
        "Leaving out one task changes the winner",
        "Were the tasks and their weights fixed before the results were seen?",
        "The winner changes when a single task is left out.",
    ),
    "harder_set": Code("Held out, the whole field drops"),
    "heldout_limits": Code("The held-out comparison is partial or unpaired"),
    "heldout_rank": Code("The winner's rank changes"),
    "heldout_respelled": Code("Names matched but for spelling"),
    "heldout_unmatched": Code("Held-out rows match nobody"),
    "heldout_unscored": Code("Candidates lack held-out scores"),
    "holds_withheld": Code("A guess keeps the verdict `undecided`"),
    "impossible_score": Code(
        "No count out of n gives a score",
        "How many items was each task scored on, and are any scores means of several runs?",
        "A reported score matches no count out of the stated number of items.",
    ),
    "item_noise_unknown": Code("Only noise between runs is known"),
    "k_lower_bound": Code("k may be larger"),
    "k_unreported": Code("k is not given"),
    "larger_search": Code("The table speaks of more tries than k"),
    "missing_cells": Code(
        "Per-item scores are missing",
        "Why are some per-item scores missing, and how were those items counted?",
        "Items that fail to run are often the harder ones.",
    ),
    "missing_scores": Code(
        "Rows or tasks were left out",
        "Could you supply the scores that are missing from the table?",
        "Candidates can only be compared on the tasks that all of them have.",
    ),
    "n_unknown": Code("Some task's size is unknown"),
    "near_perfect": Code("The SE is rough so near 100%"),
    "no_headroom": Code("Even a perfect score would not hold"),
    "no_heldout": Code("Nothing was held out"),
    "not_replicated": Code("Held-out data rules out the claimed lead"),
    "other_recorded_winner": Code(
        "The log's choice is not its best row",
        "Which candidate is the reported one, and by what rule was it picked?",
        "The log records another winner than its best score gives.",
    ),
    "perturbation_drop": Code("A changed copy of the data scores worse"),
    "replay_optimism": Code("A replay loses most of the lead"),
    "runs_unreported": Code("SDs lack their number of runs"),
    "seed_noise": Code("The margin is within run noise, or no run was repeated"),
    "small_stderr": Code("A published SE is far below the binomial"),
    "source_guess": Code("A reader guessed"),
    "source_warning": Code("A reader warned"),
    "stronger_rival": Code(
        "A rival beats the named baseline",
        "Why is the comparison not with the strongest rival in the table?",
        "Another listed row scores better than the named baseline.",
    ),
    "task_wins": Code(
        "A random split of the rows wins as many tasks",
        "How does one candidate, named in advance, compare with the baselines task by task?",
        "The best of several candidates on each task wins some tasks by luck.",
    ),
    "tasks_selected": Code(
        "Tasks were picked from the results",
        "Could you report the winner and the baselines on all the tasks that were evaluated?",
        "Choosing tasks from the results is further selection, which k does not count.",
    ),
    "tied_winner": Code("The top score is shared"),
    "training_overlap": Code("Held-out items were also in training"),
    "uneven_segments": Code("Segments of the held-out set differ"),
    "unfinished_candidates": Code("Trials were pruned or failed"),
    "unknown_column": Code("An unknown column joined known benchmarks"),
    "unlike_settings": Code(
        "Compared rows differ in shots or chain-of-thought",
        "Could you score the winner and its rivals with the same prompt and number of shots?",
        "Examples or reasoning in the prompt can move a score by more than the margin.",
    ),
    "unused_input": Code("Per-item scores overruled a stated figure"),
    "winner_not_best": Code(
        "Another try scores better",
        "By what rule was the winner picked?",
        "Another listed candidate has a better score.",
    ),
    "zero_variance": Code("The winner scores every item alike"),
}

# What is asked where no finding prompts it.
QUESTIONS = {
    "baseline": "What does the strongest baseline score on the same items?",
    "baseline_budget": "How much tuning did the baselines get, compared with the search?",
    "chosen_on": "Was the winner picked on the reported items, or on separate validation data?",
    "heldout": (
        "Could you score the winner and those it is compared with once on data that took no part "
        "in the choice?"
    ),
    "k": (
        "How many candidates were scored on these items in all, counting settings, seeds, "
        "checkpoints and discarded runs?"
    ),
    "noise": "How many items is the score measured on, and what is its standard error?",
    "per_item": "Could you share per-item results for the winner and those it is compared with?",
    "seeds": "How much does the score vary between training runs with different seeds?",
}

# What would lift each reason for withholding `holds`.
SETTLING_QUESTIONS: dict[Withheld, str] = {
    "stand_in_noise": "What is this metric's standard error, from a bootstrap or repeated runs?",
    "assumed_direction": "Is a higher or a lower value of this metric better?",
    "ambiguous_size": "Which split of the benchmark was scored, and how many items has it?",
    "unknown_column": "Which columns are the scores that chose the winner?",
    "assumed_layout": "Are the candidates the table's rows or its columns?",
    "mixed_boards": "Were all the rows scored on the same data?",
    "spread_unit": "Are the spreads in the same unit as the scores?",
    "odd_score": "Is every score a real result, in the same unit as the others?",
    "borrowed_spread": "What is the spread between runs of the row that has none?",
    "rounding": "Could you give the scores and their spreads to one more digit?",
    "unlisted_tries": "Could you list the scores of all the leader's tries?",
    "adaptive_search": "Could you score the winner once on data that the search never saw?",
    "unknown_runs": "How many runs stand behind each mean and SD?",
    "unmatched_runs": "Could you give each run's average over the tasks, or the SD of that?",
    "missing_items": "Could you score the items that have no answer?",
    "heldout_disagrees": "Could the held-out comparison be repeated on more items?",
}
