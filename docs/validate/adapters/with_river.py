"""river behind the protocol of `nbref validate`."""

import json
import sys
from collections import Counter

from river.naive_bayes import BernoulliNB, GaussianNB, MultinomialNB


def numbers(x):
    return {k: value for k, value in enumerate(x) if value is not None}


def answer(case):
    if case["model"] == "gaussian":
        model, features = GaussianNB(), numbers
    elif case["model"] in ("multinomial", "bernoulli"):
        kind = MultinomialNB if case["model"] == "multinomial" else BernoulliNB
        model, features = kind(**case["settings"]), Counter
    else:
        return {"skip": "river has no categorical or Parzen model"}
    for row in case["train"]:
        model.learn_one(features(row["x"]), row["y"])
    return {"posteriors": [model.predict_proba_one(features(x)) for x in case["queries"]]}


if __name__ == "__main__":
    for case in map(json.loads, sys.stdin):
        try:
            print(json.dumps({"id": case["id"], **answer(case)}))
        except ValueError as error:  # a crash would do too, but costs a restart
            print(json.dumps({"id": case["id"], "error": repr(error)}))
