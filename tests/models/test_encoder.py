import numpy as np
import pytest
import torch
from transformers import AutoModel, DistilBertConfig, DistilBertModel

from seedset import SeedsetError, Workspace
from seedset.models.encoder import load_encoder
from seedset.models.transformer import Bert


def test_our_bert_equals_the_reference():
    encoder = load_encoder()
    ids = torch.tensor([encoder.tokenizer.encode("Ada Roe was born in Leeds.").ids])
    mask = torch.arange(ids.shape[1])[None] < 6
    with torch.inference_mode():
        expected = AutoModel.from_pretrained(encoder.folder)(ids, attention_mask=mask).last_hidden_state
        torch.testing.assert_close(Bert(encoder.folder).eval()(ids, mask), expected, atol=1e-4, rtol=0)


def test_both_kinds_of_vector_put_like_with_like():
    for vectors in (load_encoder().static, load_encoder().encode):
        kenya, peru, aspirin = vectors(["Kenya", "Peru", "aspirin"])
        assert kenya @ peru > kenya @ aspirin
        assert np.isclose(kenya @ kenya, 1)


def test_a_folder_of_another_architecture_serves_and_is_remembered(sample, tmp_path):
    torch.manual_seed(0)
    DistilBertModel(DistilBertConfig(dim=32, n_layers=1, n_heads=2, hidden_dim=32)).save_pretrained(tmp_path / "model")
    load_encoder().tokenizer.save(str(tmp_path / "model" / "tokenizer.json"))
    with Workspace(sample.path, encoder=tmp_path / "model") as ws:
        assert len(ws.grow("metal", ["copper", "tin"], top=5)) == 5
    assert sample.status().encoder == str((tmp_path / "model").resolve())


def test_a_folder_that_is_no_model_is_explained(tmp_path):
    with pytest.raises(SeedsetError, match="has no config"):
        load_encoder(str(tmp_path))
