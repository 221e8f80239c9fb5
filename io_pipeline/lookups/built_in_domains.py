"""A small list of well-known sites, mostly of the United States. It is model-labelled: prefer a published one."""

BUILT_IN_DOMAINS = {
    "national": """nytimes.com washingtonpost.com wsj.com usatoday.com cnn.com foxnews.com nbcnews.com cbsnews.com
        abcnews.go.com msnbc.com npr.org pbs.org apnews.com bloomberg.com cnbc.com time.com newsweek.com politico.com
        thehill.com theatlantic.com huffingtonpost.com huffpost.com businessinsider.com forbes.com vox.com""",
    "local": """chicagotribune.com latimes.com bostonglobe.com nydailynews.com nypost.com sfgate.com seattletimes.com
        denverpost.com dallasnews.com chron.com miamiherald.com ajc.com startribune.com nj.com cleveland.com
        baltimoresun.com freep.com azcentral.com tampabay.com oregonlive.com stltoday.com nola.com""",
    "news": """reuters.com bbc.com bbc.co.uk theguardian.com independent.co.uk telegraph.co.uk dailymail.co.uk
        aljazeera.com dw.com france24.com cbc.ca abc.net.au rt.com sputniknews.com news.yahoo.com""",
    "left": """dailykos.com motherjones.com thenation.com salon.com slate.com rawstory.com thinkprogress.org
        alternet.org commondreams.org democracynow.org talkingpointsmemo.com mediamatters.org""",
    "right": """breitbart.com dailycaller.com nationalreview.com theblaze.com townhall.com dailywire.com
        thegatewaypundit.com washingtonexaminer.com washingtontimes.com newsmax.com thefederalist.com redstate.com""",
    "political": """politico.com thehill.com realclearpolitics.com politifact.com c-span.org whitehouse.gov senate.gov
        house.gov congress.gov""",
    "commercial": "amazon.com amzn.to ebay.com etsy.com walmart.com target.com bestbuy.com aliexpress.com groupon.com",
    "sport": "espn.com espn.go.com nfl.com nba.com mlb.com nhl.com si.com bleacherreport.com cbssports.com sbnation.com",
}
