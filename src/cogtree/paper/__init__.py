"""The paper's study, on a corpus of datasets."""
