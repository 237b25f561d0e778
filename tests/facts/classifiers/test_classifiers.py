import json
import random
from itertools import permutations

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from typer.testing import CliRunner

from seedset.cli import app
from seedset.errors import SeedsetError
from seedset.facts.classifiers.labels import macro_f1
from seedset.facts.classifiers.model import FILE, Classifier, Settings
from seedset.facts.classifiers.networks import _piecewise_max
from seedset.facts.classifiers.verbs import classify, train
from seedset.facts.classifiers.windows import pad
from seedset.facts.records import Mention, Passage
from seedset.facts.validators import ValidatorOptions, load_validator
from seedset.models.hub import DEFAULT_ENCODER
from seedset.readers.labelled import Sentence

VERBS = {"per:spouse": "married", "per:children": "is the mother of", "no_relation": "waved at"}
SEEN, UNSEEN = ["Ada Roe", "Jo Lund", "Ines", "Al Moss", "Tove Berg"], ["Mia Kurt", "Olaf"]


def records(names, verbs=VERBS):
    return [
        {
            "text": (text := f"{first} {verb} {second}"),
            "h": {"pos": [0, len(first)]},
            "t": {"pos": [len(text) - len(second), len(text)]},
            "relation": relation,
        }
        for first, second in permutations(names, 2)
        for relation, verb in verbs.items()
    ]


def write(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def trained(folder, rows, **options):
    train(write(folder / "train.jsonl", rows), folder / "model", **{"method": "pcnn", "epochs": 25} | options)
    return folder / "model"


def claims(model, text, *mentions):
    found = tuple(Mention(text.index(n), text.index(n) + len(n), kind, 0, at) for at, (n, kind) in enumerate(mentions))
    passage = Passage("d", 0, text, ((0, len(text)),), found)
    [made] = load_validator("default", ValidatorOptions(model=model)).validate([passage])
    return {(passage.spelling(c.subject), c.relation, passage.spelling(c.object)) for c in made if c.confidence > 0.5}


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return trained(tmp_path_factory.mktemp("pcnn"), records(SEEN))


@pytest.mark.parametrize("options", [{}, {"binary": True, "epochs": 60}, {"method": "transformer", "epochs": 6}])
def test_each_kind_learns_its_labels_for_new_names(tmp_path, options):
    rows = records(UNSEEN)
    found = classify(write(tmp_path / "test.jsonl", rows), trained(tmp_path, records(SEEN), **options))
    assert [(one.id, one.relation) for one in found] == list(enumerate(row["relation"] for row in rows))
    assert all(0.5 < one.confidence <= 1 for one in found)


def test_the_commands_train_with_a_dev_file_and_print_json(tmp_path):
    labelled, out = str(write(tmp_path / "all.jsonl", records(SEEN))), str(tmp_path / "new" / "model")
    CliRunner().invoke(app, ["train", labelled, "--dev", labelled, "--out", out, "--method", "pcnn", "--epochs", "20"])
    lines = CliRunner().invoke(app, ["classify", labelled, "--model", out, "--json"]).stdout.splitlines()
    assert [json.loads(line)["relation"] for line in lines] == [row["relation"] for row in records(SEEN)]
    assert Classifier.load(tmp_path / "new" / "model").settings.dev_f1 == 1
    assert [path.name for path in (tmp_path / "new" / "model").iterdir()] == [FILE]


def test_the_order_of_the_file_does_not_change_the_model(tmp_path, model):
    rows = records(SEEN)
    random.Random(1).shuffle(rows)
    assert (trained(tmp_path, rows) / FILE).read_bytes() == (model / FILE).read_bytes()


def test_arguments_at_the_end_of_a_long_text_are_read(tmp_path, model):
    text = "filler " * 3000 + "Mia married Olaf"
    row = {"text": text, "h": {"pos": [21000, 21003]}, "t": {"pos": [21012, 21016]}}
    [found] = classify(write(tmp_path / "long.jsonl", [row]), model)
    assert (found.head, found.relation, found.tail) == ("Mia", "per:spouse", "Olaf")


@pytest.fixture(scope="module", params=["pcnn", "transformer"])
def network(request):
    return Classifier(Settings(request.param, DEFAULT_ENCODER, ["a", "b"], [])).network


@settings(derandomize=True, max_examples=100, deadline=None)
@given(text=st.text("ab Z9.\u0301\u200b中", max_size=300), data=st.data())
def test_any_two_spans_keep_a_place_in_a_short_window(network, text, data):
    spans = st.lists(st.integers(0, len(text)), min_size=2, max_size=2).map(sorted)
    batch = pad(network.windows([Sentence(text, data.draw(spans), data.draw(spans))]))
    assert batch.arguments.any(-1).all()
    assert batch.ids.shape[1] < 100


def test_pooling_cuts_the_sentence_at_its_arguments(model):
    network = Classifier.load(model).network
    batch = pad(network.windows([Sentence("a b c d e f g", (8, 9), (2, 3)), Sentence("a b", (0, 1), (2, 3))]))
    pooled = _piecewise_max(torch.arange(1.0, 8).expand(2, 7)[..., None], batch)
    assert pooled.tolist() == [[2, 4, 7], [1, 0, 2]]


def test_macro_f1_needs_the_direction_and_leaves_out_no_relation():
    truths = ["a(e1,e2)", "a(e2,e1)", "b", "no_relation"]
    assert macro_f1(truths, ["a(e1,e2)", "a(e1,e2)", "b", "b"]) == pytest.approx((1 / 2 + 2 / 3) / 2)


def test_ask_reads_a_reverse_slot_as_its_relation(model):
    found = claims(model, "Mia is the mother of Olaf", ("Mia", "per"), ("Olaf", "per"))
    assert ("Olaf", "parent", "Mia") in found
    assert not claims(model, "Mia is the mother of Olaf", ("Mia", "per"), ("Olaf", "org"))


def test_ask_reads_old_slot_names_with_directions(tmp_path, caplog):
    verbs = {"per:employee_of(e1,e2)": "works for", "per:employee_of(e2,e1)": "has hired", "likes": "adores"}
    model = trained(tmp_path, records(SEEN, verbs))
    for text in ("Mia works for Norvale", "Norvale has hired Mia"):
        assert claims(model, text, ("Mia", "per"), ("Norvale", "org")) == {("Mia", "employer", "Norvale")}
    assert "likes" in caplog.text


def test_ask_refuses_a_model_with_no_slots(tmp_path):
    model = trained(tmp_path, records(SEEN, {"likes": "adores", "hates": "loathes"}), epochs=1)
    with pytest.raises(SeedsetError, match=r"No label .* is a slot"):
        claims(model, "Mia", ("Mia", "per"))


@pytest.mark.parametrize(("change", "message"), [({"format": 99}, "format 99"), ({"fingerprint": "0"}, "has changed")])
def test_a_model_of_another_format_or_encoder_is_refused(tmp_path, model, change, message):
    with safe_open(model / FILE, "pt") as file:
        header = json.loads(file.metadata()["seedset"]) | change
    save_file(load_file(model / FILE), tmp_path / FILE, {"seedset": json.dumps(header)})
    with pytest.raises(SeedsetError, match=message):
        Classifier.load(tmp_path)


def test_a_missing_or_cut_model_is_named(tmp_path, model):
    with pytest.raises(SeedsetError, match="no classifier"):
        Classifier.load(tmp_path)
    (tmp_path / FILE).write_bytes((model / FILE).read_bytes()[:5000])
    with pytest.raises(SeedsetError, match="damaged"):
        Classifier.load(tmp_path)


def test_faults_are_found_before_training(tmp_path):
    good, one = write(tmp_path / "good", records(SEEN)), write(tmp_path / "one", records(SEEN, {"likes": "adores"}))
    for labelled, options, message in [
        (good, {"method": "cnn"}, "Did you mean 'pcnn'"),
        (one, {}, "only the label 'likes'"),
        (good, {"dev": one}, "such as 'likes'"),
        (good, {"out": good}, "Cannot save"),
    ]:
        with pytest.raises(SeedsetError, match=message):
            train(labelled, **{"out": tmp_path / "model"} | options)


def test_a_large_file_is_calibrated_on_a_part_held_back(tmp_path):
    names = [f"{first} {last}" for first in ("Ada", "Jo", "Al", "Tove") for last in ("Roe", "Lund", "Moss", "Berg")]
    saved = Classifier.load(trained(tmp_path, records(names), epochs=2)).settings
    assert (saved.dev_f1, saved.threshold) == (1, 0.5)
    assert saved.temperature < 1
