"""NLTK behind the protocol of `nbref validate`."""

import json
import sys

from nltk import LidstoneProbDist, NaiveBayesClassifier


def answer(case):
    if case["model"] not in ("bernoulli", "categorical"):
        return {"skip": "NLTK has categorical features only"}
    words = {word for row in case["train"] for word in row["x"]}

    def features(x):
        if case["model"] == "bernoulli":
            return {word: word in x for word in words}
        return {k: value for k, value in enumerate(x) if value is not None}

    def estimator(counts, bins=None):
        """Add α. `bins` is given for a feature, and a word always has two."""
        bins = 2 if bins and case["model"] == "bernoulli" else bins
        return LidstoneProbDist(counts, case["settings"]["alpha"], bins)

    train = [(features(row["x"]), row["y"]) for row in case["train"]]
    classifier = NaiveBayesClassifier.train(train, estimator)
    results = [classifier.prob_classify(features(x)) for x in case["queries"]]
    return {"posteriors": [{c: result.prob(c) for c in result.samples()} for result in results]}


if __name__ == "__main__":
    for case in map(json.loads, sys.stdin):
        print(json.dumps({"id": case["id"], **answer(case)}))
