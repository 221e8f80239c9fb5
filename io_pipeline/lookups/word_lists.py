"""English closed-class words. The lists are model-labelled."""

_CLASSES = {
    "first_person_singular": "i me my mine myself i'm i've i'll i'd",
    "first_person_plural": "we us our ours ourselves we're we've we'll we'd",
    "second_person": "you your yours yourself yourselves you're you've you'll you'd",
    "third_person": "he him his himself she her hers herself they them their theirs themselves he's she's they're",
    "impersonal_pronoun": "it its itself it's this that these those that's something anything everything someone anyone everyone",
    "question_word": "who whom whose what which when where why how",
    "article": "a an the",
    "preposition": """about above across after against along among around at before behind below beside between by
        during for from in inside into near of off on onto out over since through to toward towards under until up
        upon with within without""",
    "conjunction": "and but or nor so yet because although though while if unless than as whether",
    "auxiliary_verb": """am is are was were be been being have has had do does did will would shall should can could
        may might must""",
    "negation": """no not never none nothing nobody cannot can't don't doesn't didn't isn't aren't wasn't weren't won't
        wouldn't shouldn't couldn't haven't hasn't""",
    "quantifier": "all any both each every few many more most much several some",
}
FUNCTION_WORDS = {word: name for name, words in _CLASSES.items() for word in words.split()}
FUNCTION_CLASSES = tuple(_CLASSES)
