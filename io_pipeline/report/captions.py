"""How to read each study's table, by target."""

STUDY_CAPTIONS = {
    "graph": "Tells IO accounts from controls by the sites that they link to and by whom they share links with. Task A tests "
    "on a later release of an operation that the model knows, and task B on an operation that it has never seen. AUC is 0.5 "
    "for a guess and 1 for a perfect ranking.",
    "graph_sweeps": "The graph study again, as more or fewer of the operations' own sites are hidden from the model.",
    "graph_encoding_search": "The graph study again, with different descriptions of an account's place in the graph.",
    "content": "Tells single IO posts from the controls', month by month. Task 1 tests on the same month, 2 on the next, 3 on "
    "the next month's new accounts, 4 on a later release, and 5 on another platform. Macro-F1 is about 0.5 for a guess and "
    "1 for no error, as the mean ± deviation over months.",
    "accounts": "Tells each campaign's accounts from as many controls, by their profiles, hours and style. Figures are the "
    "mean ± deviation over folds of held-out accounts: about 0.5 for a guess, and 1 for no error.",
    "text": "Tells IO sentences from the controls' with a language model, with and without the names in them. A figure "
    "that falls when names are masked rested on topics, and not on style.",
}
