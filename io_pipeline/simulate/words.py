"""The words of simulated posts. In each list, the earlier ones are the more common."""

from itertools import chain, product

_PLACE_STARTS = """Oak Mill Ash Stone Elm Fair Green Red Wood King Long Black White Fox Rose Hazel Silver Maple Clay Birch
    Thorn Wind Salt Iron Moss Crow Fern Holly Amber Swan Pine Frost Wolf Marsh Heath Cedar Lark Bram Wren Alder"""
_PLACE_MIDDLES = ("", "en", "ing", "er", "le", "an", "is", "el")
_PLACE_ENDS = """ford bridge field ton wick bury dale mouth haven wood ham stead gate worth brook port mere cliff moor
    combe hurst well thorpe ridge vale"""
# 8,000 names of places, put together from parts. They give texts the long tail of rare words that real ones have.
PLACES = [
    start + middle + end for middle, end, start in product(_PLACE_MIDDLES, _PLACE_ENDS.split(), _PLACE_STARTS.split())
]

_BY_PART = {
    "pronoun": "we they I you she he everyone nobody someone people neighbours locals readers critics visitors",
    "determiner": "the our their my your his her",
    "adjective": """new big last old whole first latest local next great late little long second strange early bad
        good famous usual sudden awful quiet huge final secret lovely tired real open weekly messy bold short proud
        odd cheap tough simple public brave rare endless modest noisy fresh careful boring clever risky""",
    "noun": """plan story news idea report week crowd meeting photo question answer plans message letter promise
        speech list rumour result mistake change choice trip visit problem project headline schedule offer start
        ending delay surprise warning reply picture record effort decision comment poster notice event queue""",
    "verb": """changed missed saw loved ignored needed followed ruined saved praised wanted backed forgot noticed
        questioned defended mentioned delayed inspired explained welcomed blocked remembered helped upset described
        expected doubted supported replaced shaped overshadowed spoiled boosted prompted revived ended mocked
        discussed survived threatened exposed improved complicated rescued confirmed challenged""",
    "adverb": """just really finally never almost nearly still completely quietly clearly probably suddenly simply
        barely openly totally somehow apparently honestly once rarely quickly already hardly""",
    "preposition": "in near from outside around across",
    "time": "today again yesterday tonight too recently overnight anyway earlier twice somehow lately already",
    "conjunction": "and but because so while after before although",
}
PARTS_OF_SPEECH = {part: words.split() for part, words in _BY_PART.items()} | {"place": PLACES}

_BY_TOPIC = (
    "vote senate election party mayor tax law debate campaign court policy ballot protest council minister budget",
    "border treaty summit army trade embassy crisis refugees sanctions talks oil coast alliance aid strike envoy",
    "match goal coach league season final team score striker playoff derby injury transfer stadium referee win",
    "album tour song concert band single video lyrics chorus ticket festival guitar remix stage singer chart",
    "sale deal price order shipping coupon store review gift shoes phone offer basket refund brand discount",
    "coffee morning dinner weekend friends dog work rain movie family sleep garden school lunch train birthday",
)
_BY_OPERATION = (
    "corruption elites patriots awakening truth traitors fraud outrage",
    "resistance occupation regime justice martyrs empire solidarity oppressors",
    "rioters stability prosperity meddling harmony lawlessness disgrace chaos",
    "leaks coverup agenda censors puppets globalists scandal betrayal",
)
TOPIC_NOUNS = [words.split() for words in _BY_TOPIC]
JARGON_NOUNS = [words.split() for words in _BY_OPERATION]

_COMMON = """the to a and of in is for it you that on this with we are not be they have at so what just all but my
    about was will now can more out one like new people from time today how our there good see why who know day
    think really want never great still here because bad love need going right back last first every thanks"""
_RARE_WORDS = 8000


def words_without_grammar() -> list[str]:
    """For scenes, which draw each word on its own. The rare ones are made of syllables."""
    syllables = [first + second for first, second in product("bdfgklmnprstvz", "aeiou")]
    rare = ["".join(parts) for parts in product(syllables[::3], syllables[1::3], syllables[2::3])]
    return [*_COMMON.split(), *rare[:_RARE_WORDS], *chain(*TOPIC_NOUNS, *JARGON_NOUNS)]
