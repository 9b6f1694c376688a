# How German says numbers, dates, times, durations, codes and names. Patterns ignore accents, so
# "märz" matches "marz" too, and only the spellings with ae, oe and ue need a line.
format: rulekit-typed-values
version: 1
use: ../shared.yaml
numerals: de
decimal-mark: ","

grammar:
  and: |
    und | & | ,
  about: |
    etwa | ungefähr | ungefaehr | circa | zirka | ca [.] | rund | so | genau | um die
  to: |
    bis | $dash | bis zum | bis zur | bis zu | bis einschließlich
  the: |
    der | die | das | den | dem | des
  a: |
    ein | eine | einen | einem | einer | eines | ne | nen | ner

  # Numbers
  numeral: |
    ein hundert => n=100
    ein tausend => n=1000
    fuenf => n=5
    zwoelf => n=12
    fuenfzehn => n=15
    fuenfzig => n=50
    eine million => n=1000000
  decimals: |
    $numeral{0-9} => *n=0.1
    null $numeral{0-9} | $numeral{10-99} => *n=0.01
  amount: |
    $whole:+n komma $decimals:+n
    $whole (einhalb|ein halb) => +n=0.5
    anderthalb | eineinhalb => n=1.5
    zweieinhalb => n=2.5
    dreieinhalb => n=3.5
    viereinhalb => n=4.5
    fünfeinhalb => n=5.5
    $figure (tausend|k) => *n=1000
    $figure (million|millionen|mio) => *n=1000000
    $whole dutzend => *n=12
    ein halbes dutzend => n=6
  number: |
    $about @amount => score=0
    minus $amount => *n=-1 score=0
    <$edge|$small|:> - $figure => *n=-1 score=0
    $a => n=1 score=0 cued=0.45
    $a <person|personen|nacht|kind|zimmer|karte|ticket|stern|platz> => n=1 score=0
    ein paar => n=2 score=0 cued=0.5
    $whole:+n $currency $cents:+n <$stop> => score=0
  cents: |
    $whole{1-99} [cent] => *n=0.01
  price: |
    [$currency] @amount [$currency]
  currency: |
    € | $ | £ | euro | eur | franken | chf | dollar | cent
  at-most: |
    unter | weniger als | höchstens | hoechstens | maximal | max [.] | bis zu | nicht (mehr|länger|teurer) als | nicht über
    (billiger|günstiger|kürzer) als
  at-least: |
    über | ueber | mehr als | mindestens | wenigstens | minimal | nicht weniger als | nicht unter | (länger|höher|größer) als
  or-less: |
    oder (weniger|darunter|billiger|kürzer)
  or-more: |
    (oder|und) (mehr|darüber|höher|besser|länger) | aufwärts
  numbers: |
    ($at-most|bis) $price:until | $price:until $or-less => score=0
    ($at-least|ab) $price:from | $price:from $or-more => score=0
    zwischen $price:from (und|$to) $price:until => score=0
    [von] $price:from bis $price:until | @amount:from oder @amount:until => score=0 cued=0.9
    $amount:from <$word $or-more> | $amount:until <$word $or-less> => score=0 share=50
  no-value: |
    $a <moment|augenblick|bisschen|wenig|frage|tisch|termin|restaurant|reservierung|anderes|anderen|andere>
    (eine|ne) sekunde | <moment|warte|warten sie> eine minute
    <gib|gibt|geben sie|außer> acht
    rund um die uhr
    $rank <mal|hand|klasse|meinung|linie|hilfe>

  # Ordinals
  rank: |
    $digits{1-99} . => score=0 cued=0.2
    $digits (te|ter|ten|tem|tes|ste|ster|sten)
    fuenfte | fuenften | fuenfter => n=5
    zwoelfte | zwoelften | zwoelfter => n=12
  last: |
    letzte | letzter | letzten | letztes | letztem
  ordinal: |
    $the @rank => score=0 cued=0.95
    [$the] $last => n=-1 score=0 cued=0.9

  # Head counts
  self: |
    ich | mich | mir
  companion: |
    frau | mann | ehefrau | ehemann | partner | partnerin | freund | freundin | sohn | tochter | kind | baby | kleinkind
    mutter | vater | mama | papa | bruder | schwester | oma | opa | tante | onkel | kollege | kollegen | kollegin
    chef | chefin | erwachsener | erwachsenen | begleitung | begleitperson
  companions: |
    freunde | freunden | freundinnen | söhne | töchter | kinder | kindern | babys | kleinkinder | enkel | jugendliche
    brüder | schwestern | geschwister | kollegen | kolleginnen | erwachsene | erwachsenen | senioren | studenten
  owner: |
    mein | meine | meinen | meinem | meiner | unser | unsere | unseren | unserem | unserer | sein | seine | ihr | ihre
  member: |
    ($owner|$a) $companion => n=1
    [$owner] @whole ($companion|$companions)
    $owner (eltern|großeltern|schwiegereltern|zwillinge) => n=2
    $owner beiden $companions => n=2
    @whole (paare|pärchen) => *n=2
  further-member: |
    $member
    $self => n=1
    @whole (weitere|andere) [personen]
  party-start: |
    $further-member
    $party-start:+n [,] $further-member:+n
  party: |
    ($party-start:+n|$party:+n) (und|&|+|plus|mit|sowie) $further-member:+n
  head-count: |
    $party => score=0.8
    $member{2-999} => score=0.55 cued=0.9
    mit $member => +n=1 score=0.6 cued=0.9
    nur [für] (ich|mich) | allein | alleine => n=1 adults=1 score=0.6 cued=0.95
    zu zweit | (wir|uns) beide => n=2 score=0.9
    zu dritt => n=3 score=0.9
    zu viert => n=4 score=0.9
    zu (fünft|fuenft) => n=5 score=0.9
    zu sechst => n=6 score=0.9
    zu (siebt|siebent) => n=7 score=0.9
    zu acht => n=8 score=0.8
    zu neunt => n=9 score=0.9
    zu zehnt => n=10 score=0.9
    zu elft => n=11 score=0.9
    zu (zwölft|zwoelft) => n=12 score=0.9

  # Durations
  clock-unit: |
    sekunde | sekunden | sek => n=1
    minute | minuten | min => n=60
    viertelstunde | viertelstunden | viertel stunde => n=900
    dreiviertelstunde | dreiviertel stunde => n=2700
    stunde | stunden | std | h => n=3600
  day-unit: |
    tag | tage | tagen | tages => n=1
    woche | wochen => n=7
  month-unit: |
    monat | monate | monaten | monats => n=1
    vierteljahr => n=3
    jahr | jahre | jahren | jahres => n=12
  multiple: |
    eine | einen | einem | einer | eines | ne | ner => n=1
    [$a] (halbe|halben|halbes) => n=0.5
    ein paar | einigen | wenigen => n=3 share=0.5
    @amount (weitere|ganze|volle)
  duration: |
    $multiple:days (nacht|nächte|nächten|naechte|übernachtung|übernachtungen) => score=0.85
    über nacht => days=1 score=0.3 cued=0.85
    (für|fuer|$about|für $about) @duration | @duration lang
    <$edge [$about]> $bare-length <$edge|.|!|bitte> => score=0 cued=0.85
  durations: |
    $at-most @duration:until | @duration:until $or-less => score=0.85
    $at-least @duration:from | @duration:from $or-more => score=0.85
    zwischen @amount:from und @amount:until $unit | @amount:from (bis|oder) @amount:until $unit => loose=1 score=0.85
    zwischen @duration:from und @duration:until | @duration:from bis @duration:until => loose=1 score=0.85
  no-duration: |
    $multiple (jahr|jahre|monate) <alt>

  # Times
  part-of-day: |
    vormittag | vormittags => near=7 first=9 last=12
    mittag | mittags => near=13 first=12 last=14
    nachmittag | nachmittags => near=15 first=13 last=18
    (frühen|früher) nachmittag => near=15 first=13 last=15
    (späten|später) nachmittag => near=15 first=16 last=18
    abend | abends => near=19 first=18 last=22
    (frühen|früher) abend => near=19 first=17 last=19
    (späten|später) abend | spätabends => near=19 first=20 last=23
    nachts => near=22.9 first=21 last=24
    morgens | frühmorgens | am [frühen] morgen | in der (früh|frühe) => near=5.99 first=6 last=10
  # These name a part of the day only after a day: "morgen früh", "heute Nacht".
  part-after-day: |
    früh | frueh | morgen => near=5.99 first=6 last=10
    nacht => near=22.9 first=21 last=24
  time-of-day: |
    [am|gegen|zu] $part-of-day
    in der nacht => near=22.9 first=21 last=24
  day-part: |
    $time-of-day => score=0.8
    <$near-day:_|$weekday:_> $part-after-day => score=0.8 cued=1
  time-hint: |
    $time-of-day | <$near-day:_|$weekday:_> $part-after-day | $part-of-weekday
    frühstück | wecker | wecken => near=7
    mittagessen => near=13
    abendessen | abendbrot => near=19
  spoken-minute: |
    $numeral{1-59}:minute | null $numeral{1-9}:minute
  minutes-off: |
    [ein] viertel => n=15
    $whole{1-29} [minute|minuten]
    kurz => n=5
  any-hour: |
    $hour
    mitternacht => hour=0
  plain-clock: |
    ($hour|$colon-clock|$dotted-clock) uhr | ($colon-clock|$dotted-clock) h
    $hour uhr ($spoken-minute|$minute)
    $4-digits{0-2400}:hhmm uhr => am=1
    mitternacht => hour=0
    ein uhr [$spoken-minute] => hour=1
    halb $hour [uhr] => offset=-30
    $minutes-off{1-14}:offset nach halb $hour => +offset=-30
    $minutes-off{1-14}:offset vor halb $hour => *offset=-1 +offset=-30
    [ein] viertel nach $any-hour [uhr] => offset=15
    ([ein] viertel vor|dreiviertel|drei viertel) $any-hour [uhr] => offset=-15
    viertel $hour => offset=-45 score=0.85
    $minutes-off:offset nach $any-hour [uhr] => score=0.85
    $minutes-off:offset vor $any-hour [uhr] => *offset=-1 score=0.85
  bare-clock: |
    $hour => score=0 cued=0.9
    $hour ($numeral{10-59}:minute|$minute) => score=0.55 cued=0.95
    $dotted-clock => score=0.4 cued=0.95
    $packed-clock => score=0.05 cued=0.9
  exact-time: |
    $colon-clock | $plain-clock
    ($colon-clock|$plain-clock|$bare-clock) $time-of-day => score=1
    ($colon-clock|$plain-clock|$bare-clock) (früh|frueh) => near=5.99 score=1
  any-time: |
    @exact-time | @bare-clock
  at: |
    um | gegen | so gegen | so um | um $about | punkt | um punkt | $about um | $about gegen
  time: |
    $exact-time | $bare-clock
    ($at|$about) @exact-time
    $at @bare-clock <$stop> => score=0.92 cued=0.97
    $at @bare-clock => score=0.7 cued=0.95
    <$part-of-day:_> @bare-clock <$stop> => score=0.75 cued=0.95
    in [$about] @hours => score=0.92
    @hours (später|spaeter) => score=0.6 cued=0.95
    vor @hours => sign=-1 score=0.85
    jetzt | jetzt gleich | gleich => seconds=0 score=0.2 cued=0.9
    sofort | so (bald|schnell) wie möglich | schnellstmöglich => seconds=0 score=0.45 cued=0.9
    <für|ab> jetzt => seconds=0 score=0.8
  after: |
    nach | ab | frühestens [um|ab] | nicht vor | später als
  before: |
    vor | bis | spätestens [um] | bis spätestens | nicht (nach|später als) | früher als
  time-end: |
    [$about] $any-time
  times: |
    $after [$about] @exact-time:from | [um] @exact-time:from oder später
    $before [$about] @exact-time:until | [um] @exact-time:until oder früher
    $after [$about] @bare-clock:from <$stop> => score=0.8 cued=0.97
    $before [$about] @bare-clock:until <$stop> => score=0.75 cued=0.97
    $after @bare-clock:from | $before @bare-clock:until => score=0.3 cued=0.95
    zwischen $time-end:from (und|$to) $time-end:until => loose=1 score=0.7 cued=0.97
    zwischen $time-end:from (und|$to) @exact-time:until => loose=1 score=1
    von $time-end:from $to $time-end:until => score=0.55 cued=0.97
    [von] $time-end:from $to @exact-time:until | [von] @exact-time:from $to $time-end:until => score=1
    @hour:from $to @hour:until => score=0.1 cued=0.9
  count: |
    $amount (person|personen|leute|leuten|gäste|gaeste|$companions|$currency|%|prozent|nächte|nacht|sterne|sternen)
    $amount (zimmer|betten|tische|plätze|karten|tickets|stück|km|kg|grad)
  no-time: |
    (guten|schönen|schoenen) (abend|nachmittag|mittag|vormittag)
    zu (abend|mittag) <essen>
    $count | $amount ($day-unit:_|$month-unit:_) | $currency $amount

  # Dates
  month: |
    januar | jan | jänner | jaenner => month=1
    februar | feb | feber => month=2
    märz | maerz | mär | mrz => month=3
    april | apr => month=4
    mai => month=5
    juni | jun | juno => month=6
    juli | jul | julei => month=7
    august | aug => month=8
    september | sept | sep => month=9
    oktober | okt => month=10
    november | nov => month=11
    dezember | dez => month=12
  weekday: |
    montag | montags => weekday=0
    dienstag | dienstags => weekday=1
    mittwoch | mittwochs => weekday=2
    donnerstag | donnerstags => weekday=3
    freitag | freitags => weekday=4
    samstag | samstags | sonnabend | sonnabends => weekday=5
    sonntag | sonntags => weekday=6
    $weekday-part
    mo => weekday=0 score=0.3 cued=0.9
    di => weekday=1 score=0.3 cued=0.9
    mi => weekday=2 score=0.3 cued=0.9
    do => weekday=3 score=0.3 cued=0.9
    fr => weekday=4 score=0.2 cued=0.9
    sa => weekday=5 score=0.3 cued=0.9
    so . => weekday=6 score=0.02 cued=0.4
  # A weekday and a part of the day in one word.
  weekday-part: |
    montagmorgen | montagvormittag | montagmittag | montagnachmittag | montagabend => weekday=0
    dienstagmorgen | dienstagvormittag | dienstagmittag | dienstagnachmittag | dienstagabend => weekday=1
    mittwochmorgen | mittwochvormittag | mittwochmittag | mittwochnachmittag | mittwochabend => weekday=2
    donnerstagmorgen | donnerstagvormittag | donnerstagmittag | donnerstagnachmittag | donnerstagabend => weekday=3
    freitagmorgen | freitagvormittag | freitagmittag | freitagnachmittag | freitagabend => weekday=4
    samstagmorgen | samstagvormittag | samstagmittag | samstagnachmittag | samstagabend => weekday=5
    sonntagmorgen | sonntagvormittag | sonntagmittag | sonntagnachmittag | sonntagabend => weekday=6
  part-of-weekday: |
    montagmorgen | dienstagmorgen | mittwochmorgen | donnerstagmorgen | freitagmorgen | samstagmorgen | sonntagmorgen => near=5.99
    montagvormittag | dienstagvormittag | mittwochvormittag | donnerstagvormittag | freitagvormittag | samstagvormittag | sonntagvormittag => near=7
    montagmittag | dienstagmittag | mittwochmittag | donnerstagmittag | freitagmittag | samstagmittag | sonntagmittag => near=13
    montagnachmittag | dienstagnachmittag | mittwochnachmittag | donnerstagnachmittag | freitagnachmittag | samstagnachmittag | sonntagnachmittag => near=15
    montagabend | dienstagabend | mittwochabend | donnerstagabend | freitagabend | samstagabend | sonntagabend => near=19
  near-day: |
    heute | heut => days=0
    morgen => days=1
    übermorgen | uebermorgen => days=2
    überübermorgen => days=3
    gestern => days=-1
    vorgestern => days=-2
  next: |
    nächste | nächsten | nächster | nächstes | nächstem | naechste | naechsten | naechster | naechstes
  coming: |
    kommende | kommenden | kommender | kommendes | folgende | folgenden
  this: |
    diese | diesen | dieser | dieses | diesem
  past: |
    $last | vorige | vorigen | voriger | voriges | vergangene | vergangenen | vergangener | vergangenes
  step: |
    $next => step=1 share=0.4
    $next | $coming | $this => step=0
    $past => step=-1
  steps: |
    $next | $coming => n=1
    $this => n=0
    $past => n=-1
    übernächste | übernächsten | übernächster | übernächstes | uebernaechste | uebernaechsten => n=2
    vorletzte | vorletzten | vorletzter | vorletztes => n=-2
  week: |
    [in der|der|die] $steps:week-step woche
  other-month: |
    [im|des] $steps:month-step (monat|monats)
    des monats
  century: |
    $numeral{19-20} => *n=100
  year: |
    $full-year | $numeral{1900-2099}:year
    $century:+year $numeral{10-99}:+year
    [im|des] $steps:year-step (jahr|jahres)
  day-rank: |
    $rank{1-31}:day => cued=0.95
  some-month: |
    $month [.] [$year] | $other-month
  day-and-month: |
    ($day-rank|$day-figure|$numeral{1-31}:day) $month => score=1
    $day-rank [des] $nth{1-12}:month => score=0.9
    $day-figure ~. $month-figure . | $day-figure . $month-figure . => score=0.95
  week-of-month: |
    $rank{1-5}:nth
    $last => nth=-1
  calendar-date: |
    $day-and-month [.|,] [$year]
    $day-figure $slash $month-figure $slash $year-figure
    $day-figure ~. $month-figure => score=0.2 cued=0.95
    $day-figure / $month-figure => score=0.6 cued=0.95
    $day-rank $other-month => score=1
    ende $some-month => day=-1 score=0.6 cued=0.85
    monatsende => day=-1 score=0.6 cued=0.85
    $week-of-month $weekday [im|des] $some-month => score=1
    $holiday [$year]
  holiday: |
    neujahr | neujahrstag => month=1 day=1
    [heilige] drei könige | dreikönig | dreikönigstag => month=1 day=6
    valentinstag => month=2 day=14
    tag der arbeit | maifeiertag => month=5 day=1
    muttertag => month=5 weekday=6 nth=2
    mariä himmelfahrt => month=8 day=15
    tag der [deutschen] einheit => month=10 day=3
    reformationstag | halloween => month=10 day=31
    allerheiligen => month=11 day=1
    nikolaus | nikolaustag => month=12 day=6 score=0.6 cued=0.95
    heiligabend | heilig abend | (heiligen|heiliger) abend => month=12 day=24
    weihnachten => month=12 day=24 share=0.55 score=0.85
    weihnachten => month=12 day=25 share=0.45 score=0.85
    $rank{1-2}:day (weihnachtstag|weihnachtsfeiertag) => month=12 +day=24 score=1
    silvester | sylvester => month=12 day=31
    weiberfastnacht => easter=-52
    rosenmontag => easter=-48
    faschingsdienstag => easter=-47
    aschermittwoch => easter=-46
    palmsonntag => easter=-7
    gründonnerstag => easter=-3
    karfreitag => easter=-2
    karsamstag | ostersamstag => easter=-1
    ostern | ostersonntag => easter=0 score=0.9
    ostermontag => easter=1
    [christi] himmelfahrt | vatertag | auffahrt => easter=39 score=0.85
    pfingsten | pfingstsonntag => easter=49 score=0.9
    pfingstmontag => easter=50
    fronleichnam => easter=60
  named-day: |
    $calendar-date | $weekday
    $step $weekday | $step $holiday => score=0.95
    (übernächsten|übernächster|uebernaechsten) $weekday => week-step=2
    $weekday $week | $week [,|am] $weekday => score=1
    $weekday [.|,|. ,] [den|der|dem] ($calendar-date|$day-rank) => score=1
  shifted: |
    in [$about] @days => score=0.92
    @days (später|spaeter) => score=0.6 cued=0.95
    vor @days => sign=-1 score=0.85
    $near-day:base in $days | $days nach [dem] $day:base
    $near-day:base vor $days | $days vor [dem] $day:base => sign=-1
    [am|den|der] tag nach [dem] $day:base => days=1
    [am|den|der] (tag|abend) vor [dem] $day:base => days=-1
    $weekday nach [dem] $named-day:base => days=1 step=1
    $weekday vor [dem] $named-day:base => days=-1 step=-1
    $weekday in $days => score=1
    $near-day:base in (acht|8) tagen => days=7 share=3
    am (nächsten|folgenden) tag | am tag (danach|darauf) => days=1 score=0.55 cued=0.8
  day: |
    $near-day | $named-day
  any-day: |
    $day | $shifted
  date: |
    $any-day
    (am|an|zum|den|der|für den|auf den) @day => score=0.95
    am @day-rank <$stop> => score=0.92
    (den|der) @day-rank <$stop> => score=0.3 cued=0.95
    (zum|für den|auf den) @day-rank <$stop> => score=0.7 cued=0.95
    am @day-rank => score=0.5 cued=0.9
    $nth{1-31}:day <$stop> | <$edge> @day-figure . <$edge> => score=0.05 cued=0.9
    <$edge> $day-figure <$edge|bitte> => score=0 cued=0.7
  day-end: |
    [dem|den|am] (@any-day|@day-rank)
  period: |
    $week => score=0.85
    [am] $steps:week-step wochenende => first=5 last=6 score=0.85
    anfang $week => first=0 last=2 score=0.85
    mitte $week => first=1 last=3 score=0.85
    ende $week => first=3 last=6 score=0.85
    [im] $steps:month-step monat | [im] $steps:year-step jahr => score=0.8
    [im] $month $year => score=0.85
    anfang $some-month => first=1 last=10 score=0.85
    mitte $some-month => first=11 last=20 score=0.85
  dates: |
    $period
    (am|übers|fürs|das) wochenende => week-step=0 first=5 last=6 score=0.8
    im $month => score=0.85
    $month => score=0.1 cued=0.8
    (ab|vom|von|frühestens|nicht vor) $day-end:from => score=0.9
    ($to|spätestens|bis spätestens) $day-end:until => score=0.9
    nach $day-end:from => plus=1 score=0.9
    vor $day-end:until => plus=-1 score=0.9
    zwischen $day-end:from (und|$to) $day-end:until => loose=1 score=0.9
    [vom|von] $day-end:from $to $day-end:until => score=0.9
    [vom|von] (@day-figure:from|@day-rank:from) $to @day-and-month:until => score=0.95
    (innerhalb von|in den nächsten|binnen) $days:until => score=0.7
  no-date: |
    (guten|schönen|schoenen|am|jeden|frühen) morgen | <$near-day:_|$weekday:_> morgen
    bis morgen <$edge|!>
    (frohe|frohes|fröhliche|schöne) $holiday
    $count | $currency $amount
    $rank (stock|etage|option|termin|platz|reihe|person|wahl|vorschlag|geburtstag)
  no-interval: |
    (von|vom) ($day-end:_|$time-end:_) auf

spelling:
  a: anton
  b: berta be
  c: cäsar caesar ce
  d: dora de
  e: emil
  f: friedrich ef
  g: gustav ge
  h: heinrich ha
  i: ida
  j: julius jot
  k: kaufmann konrad ka
  l: ludwig el
  m: martha marta em
  n: nordpol en
  o: otto
  p: paula pe
  q: quelle ku
  r: richard
  s: samuel siegfried
  t: theodor te
  u: ulrich
  v: viktor vau
  w: wilhelm we
  x: xanthippe xaver ix
  y: ypsilon
  z: zacharias zeppelin zett
  x2: doppel zweimal
  x3: dreimal
  x4: viermal
  "@": at ät klammeraffe
  ".": punkt dot
  "_": unterstrich
  "-": minus bindestrich strich
  "+": plus

words:
  spelling-links: wie in für
  spelling-fillers: strich bindestrich schrägstrich minus groß großes klein kleines dann äh ähm
  no-numerals: komma ein
  people: person gast gäste gaste leute teilnehmer reisende passagier patient besucher plätze gruppe people guest
  adults: erwachsen adult
  misspelt: >
    dienstag mittwoch donnerstag freitag samstag sonntag übermorgen februar september oktober
    november dezember vormittag nachmittag
  titles: herr herrn frau fr hr dr doktor prof professor familie
  particles: von vom zu zur van de der den di da del el al
  surname: nachname familienname nachnamen
  around-names: >
    ja klar gerne gern natürlich sicher okay ok also äh ähm hallo guten tag bitte danke es ist das
    der mein name namen vorname lautet ich bin heiße heisse und auf den für hier spricht
    buchstabiert geschrieben schreibt sich man nein am apparat
  no-names: >
    ich wir sie oder aber um am im in an mit montag dienstag mittwoch donnerstag freitag samstag
    sonntag heute morgen übermorgen gestern uhr was warum wer wann wo wie nicht lol haha hm nö nee
    jo tschüss tschüs ciao servus moin
  also-names: >
    august mai april juli koch bauer fischer schneider weber richter klein groß lang kurz jung neu
    alt schwarz weiß braun roth grün sommer winter herbst könig kaiser berg stein wolf fuchs vogel
    mann frei ernst frank mark rose reich haus bach wald kraft hahn engel
  endings: e en er es em n s st t te ten ung
  small: >
    ab aber alle allem allen aller alles als also am an andere anderen anderes ans auch auf aus
    außer bei beide beim bin bis bist bitte da dabei dafür damit danach danke dann darf das dass
    davor dein dem den denn der des dich die dies diese diesem diesen dieser dieses dir doch dort du
    durch egal eher eigentlich ein eine einem einen einer eines einfach er es etwa etwas euch für
    fuer ganz gar gegen geht gern gerne gibt ginge hab habe haben hallo hast hat hatte hätte hätten
    heute hier ich ihm ihn ihnen ihr ihre im immer in ins irgendwann irgendwas irgendwo ist ja jede
    jeden jeder jetzt kann kannst kein keine keinen können könnte könnten lieber mal man mehr mein
    meine meinem meinen meiner mich mir mit möchte möchten morgen muss müssen nach nein nicht nichts
    nie noch nun nur ob oder ohne okay passt schon sehr sein seine seit sich sie sind so soll sollte
    sondern sonst über um und uns unser unsere unter viel viele vielleicht vom von vor wann war wäre
    warum was weil welche welcher welches wenn wer werde werden wie wieder will wir wird wo wollen
    würde würden zu zum zur zusammen zwischen
  common: >
    abend abendessen abfahrt abholen abreise absagen adresse ahnung allein allergie alt ändern
    anfang anfrage angebot ankommen ankunft anreise anruf anrufen antwort april arbeit arzt august
    auto bad bahn bahnhof bald bauer beginn beispiel bekommen berg besser best bestätigen
    bestätigung bestellen bestellung besuch bett bezahlen billig bisschen blau bleiben brauch
    brauchen braun bringen buchen buchung bus dank datum dauer denke denken dezember dienstag
    donnerstag doppelzimmer draußen dringend drinnen ende entschuldigung erst essen fahren fahrt
    falsch familie februar fehler fenster fertig finden fisch fischer fleisch flug flughafen frage
    frau frei freitag freund früh frühstück gast gäste geben geburtstag gegend gehen geld genau
    gericht gestern getränk glaube gleich groß grün gruppe günstig gut halb haus heiße heißen helfen
    herbst herr hilfe hoch hotel hund information interesse jahr januar juli jung juni kaiser karte
    kaufen kind klar klasse klein koch kommen könig korrekt kosten kraft krank küche kurz lang
    lassen leider letzt leute liefern machen mai mann märz meinung mensch minute mittag mittagessen
    mitte mittwoch möglich moment monat montag nachmittag nachname nächst nacht nähe name natürlich
    nehmen nett neu norden november nummer offen oktober ordnung ort osten parken parkplatz perfekt
    person platz postleitzahl preis prima problem rechnung recht reich reise reservieren
    reservierung restaurant richtig rot ruhig sache sagen samstag schade schlecht schmerz schnell
    schön schwarz sehen september sicher sitzen sommer sonntag spät sprechen stadt stein stern stimmt
    stornieren straße stunde such suchen süden super tag taxi teil telefon telefonnummer termin
    terrasse teuer tisch toll tschüss tun übermorgen uhr uhrzeit unbedingt urlaub vegan vegetarisch
    vergessen verschieben verstanden verstehe verstehen vogel vormittag vorname wahl wald warten
    wasser weg wein weiß weiter wenig westen wetter wichtig wiederholen wiedersehen winter wirklich
    wissen woche wochenende wohnen wolf wunderbar zahl zahlen zeit zentrum ziel zimmer zug zurück
    ärgerlich allergisch begeistert bereit berufstätig beschäftigt dankbar durstig einverstanden
    enttäuscht erkältet erreichbar fit flexibel froh gespannt gesund glücklich hungrig interessiert
    kunde kundin ledig mitglied müde nervös neugierig örtlich patient patientin privat ratlos rentner
    sauer schwanger student studentin traurig überrascht umgezogen unsicher unterwegs unzufrieden
    verheiratet verhindert versichert verwirrt vegetarier wach wütend zufrieden zuhause
    absolut echt etwas extrem genervt gestresst komplett total völlig ziemlich diabetiker allergiker
