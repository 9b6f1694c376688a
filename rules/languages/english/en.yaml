# How English says numbers, dates, times, durations, codes and names.
format: rulekit-typed-values
version: 1
use: ../shared.yaml
numerals: en
decimal-mark: "."

grammar:
  and: |
    and | & | ,
  about: |
    about | around | round | approximately | approx | roughly | circa | round about | around about
    right around | close to | exactly | precisely | ~
  to: |
    to | $dash | until | till | til | through | thru | through to | up to | up until

  # Numbers
  numeral: |
    a $numeral{100-999999999}
  fraction: |
    $numeral{0-9} => *n=0.1
    (oh|zero) $numeral{0-9} => *n=0.01
    $numeral{10-99} => *n=0.01
  two-places: |
    $numeral{1-9}:+n $tenth:+n => *n=0.1
  tenth: |
    $numeral{0-9} => *n=0.1
  amount: |
    $whole:+n point ($fraction:+n|$two-places:+n)
    $whole and a half => +n=0.5
    $whole and a quarter => +n=0.25
    $figure (k|thousand|grand) | $numeral grand => *n=1000
    a grand => n=1000
    $figure million => *n=1000000
    $figure hundred => *n=100
    $whole dozen => *n=12
    [a] dozen => n=12
    [a] couple [of] dozen => n=24
    [a] couple [of] hundred => n=200
    [a] couple [of] (thousand|grand) => n=2000
    half a dozen | a half dozen => n=6
  number: |
    $about @amount | @amount or so => score=0
    <$edge|maybe|are|be|were> @amount ish | @amount ish <people|guests|of us|$companions|$currency> => score=0
    (minus|negative) $amount => *n=-1 score=0
    <$edge|$small|:> - $figure => *n=-1 score=0
    [nought|zero] point $fraction => score=0 cued=0.9
    $whole:+n $currency [and] $cents:+n => score=0
    a couple [of] | a pair [of] => n=2 score=0 cued=0.85
    <$edge [the|on the]> $rank <$edge|.|!|please> => score=0 cued=0.75
    $rank <floor|level|storey|grade|row|year|edition> => score=0
    $hundreds:+n ($tens:+n|oh) $numeral{0-9}:+n => score=0 cued=0.9
    a single => n=1 score=0 cued=0.6
    none | nil => n=0 score=0 cued=0.6
    <$edge|,> (none|nil) <$edge|.|,|!|thanks|this time|at all> => n=0 score=0
  # For a number that is read out digit by digit, as a room's is.
  hundreds: |
    $numeral{1-9} => *n=100
  tens: |
    $numeral{0-9} => *n=10
  cents: |
    $whole{1-99} (cents|pence|p) => *n=0.01
  price: |
    [$currency] @amount [$currency] | @measure
  currency: |
    $ | £ | € | ¥ | dollar | dollars | bucks | pound | pounds | quid | euro | euros | cents | usd | eur | gbp
  at-most: |
    under | below | less than | fewer than | lower than | cheaper than | smaller than | shorter than | at most
    up to | within | (no|not|nothing) (more|higher|longer|greater) than | (not|nothing) (over|above)
    [a] (max|maximum) [of]
  at-least: |
    over | above | more than | greater than | higher than | bigger than | longer than | at least | upwards of
    (no|not|nothing) (less|fewer|lower|shorter) than | (not|nothing) (under|below) | [a] (min|minimum) [of]
  or-less: |
    (or|and) (less|fewer|under|below|lower|cheaper|shorter) | at [the] most | max | maximum | tops
  or-more: |
    (or|and) (more|over|above|higher|up|better|greater|longer|upwards) | at [the] least | minimum
  numbers: |
    $at-most $price:until | $price:until $or-less => score=0
    $at-least $price:from | $price:from $or-more => score=0
    between $price:from (and|to|$dash) $price:until => score=0
    [from] $price:from to $price:until | @amount:from or @amount:until => score=0 cued=0.9
    $amount:from <$word $or-more> | $amount:until <$word $or-less> => score=0 share=50
  no-value: |
    (this|that|which|no|any|every|each|some|another|other|same|either|neither|last|next|good|nice|new) one
    <the> one <$small>
    <(a|an|the) [$amount] $word> one <$stop>
    <$rank> one <$stop>
    one <of (the|these|those|them|your|their|my|our)>
    <$edge|,|.|and|but|because> one <of us (is|has|will|needs|cant|cannot|does|doesnt|uses)>
    one <(second|sec|moment|way|another|day i|more (thing|question|time)|other (thing|question)|question|thing)>
    [one|a] hundred percent | 100 (%|percent) <sure|certain|right|correct>
    24 (/|-) 7 | twenty four seven
    <a|one|per|split> second
    <at> (first|last) <$stop>
    (first|second|last) <name|names|of all|thought|thoughts|opinion|hand|class|time|minute>
    <i|we|he|she|they|you|just|be|been|get> (sat|wed) | <the> sun
    one <at a time|by one> | <at a time|one by> one

  # Ordinals
  rank: |
    $digits (st|nd|rd|th)
  ordinal: |
    the @rank => score=0
    [the] (last|final) => n=-1 score=0 cued=0.9

  # Head counts
  self: |
    me | myself | i
  spouse: |
    wife | husband | partner | spouse | girlfriend | boyfriend | fiance | fiancee
  companion: |
    $spouse | date | friend | mate | buddy
    son | daughter | child | kid | baby | toddler | infant | teenager | boy | girl | grandson | granddaughter
    mother | mom | mum | father | dad | brother | sister | aunt | uncle | cousin | niece | nephew | other half
    grandma | grandpa | grandmother | grandfather | granny | (mother|father|brother|sister) in law | roommate
    colleague | coworker | co worker | boss | client | assistant | carer | neighbour | neighbor | guest | adult
  companions: |
    friends | mates | buddies | sons | daughters | children | kids | babies | toddlers | infants | teenagers | teens
    boys | girls | grandchildren | grandkids | grandparents | parents | brothers | sisters | siblings | cousins
    nieces | nephews | colleagues | coworkers | co workers | clients | relatives | family members | adults
    grown ups | seniors | students | men | women | ladies | guys | minors
  owner: |
    my | our | his | her | their
  kind-of: |
    little | young | small | best | old | elderly | close | good | older | younger | other | minor | teenage | work
  member: |
    ($owner|a|an) [$kind-of] $companion => n=1
    the (wife|husband|missus) | mum | mom | dad => n=1
    $counted-member
    ($owner|the) (parents|grandparents|twins|in laws|folks) => n=2
    ($owner|the) triplets => n=3
  counted-member: |
    [$owner|the] @whole [of $owner] [$kind-of] ($companion|$companions)
    a couple of [$owner] $companions => n=2
    @whole (couples|pairs) => *n=2
  # These count only beside other members.
  further-member: |
    $member
    $self => n=1
    $companion | another [person] | someone else | a single | a plus one => n=1
    a couple => n=2
    @whole (other|others|other people|more|more people|guests|people)
    [the] @whole of us
  joined: |
    and | & | + | plus | with | along with | , and | , plus | as well as
  party-start: |
    $further-member
    $party-start:+n [,] $further-member:+n
  party: |
    $party-start:+n $joined $further-member:+n
    $party:+n $joined $further-member:+n
    $party-start:+n (plus|+) @whole:+n
    $party-start{2-99}:+n , $further-member:+n
  head-count: |
    $party => score=0.8
    $counted-member{2-999} => score=0.55 cued=0.9
    <for> $member{2-999} => score=0.55 cued=0.9
    $member{2-999} => score=0.1 cued=0.8
    <for> $member{1-1} <$stop> => score=0.1 cued=0.5
    (with|bringing) ($member|@whole (others|other people|guests)) => +n=1 score=0.6 cued=0.9
    (just|only) [for] (me|myself) | (me|myself) (only|alone) | by myself | on my own | for myself => n=1 adults=1 score=0.7 cued=0.95
    me | myself | alone | solo => n=1 score=0 cued=0.1
    both of us => n=2 adults=1 score=0.7
    $self (and|&) my $spouse | my $spouse (and|&) $self => n=2 adults=1 score=0.85
    <are|were|as|for> a couple <$stop> => n=2 score=0.55 cued=0.9
    @whole (seater|top) => score=0.7
    <(are|were|as|for) (a|an)> @whole piece <$stop|band|group|looking> | @whole piece (band|group) => score=0.8
    <(are|were|as) a> duo => n=2 score=0.8
    <(are|were|as) a> trio => n=3 score=0.8
    <(are|were|as) a> (quartet|foursome) => n=4 score=0.8
  # Here "and I" begins a new clause.
  no-head-count: |
    <people|guests|of us> [,] and i $verb
    <me|myself> [,] and i $verb
    <(for|with|have|bring|bringing|are) $member:_> [,] and i $verb
  verb: |
    am | was | have | had | need | want | would | will | think | can | cant | dont | do | also | just | must | wanted

  # Durations
  clock-unit: |
    seconds | secs | sec | s => n=1
    minute | minutes | min | mins => n=60
    hour | hours | hr | hrs | h => n=3600
  day-unit: |
    day | days => n=1
    week | weeks | wk | wks => n=7
    fortnight | fortnights => n=14
  month-unit: |
    month | months => n=1
    year | years | yr | yrs => n=12
    decade | decades => n=120
  multiple: |
    a | an | another => n=1
    @amount (more|full|whole|extra)
    (a|an) (full|whole|entire) => n=1
    [a] couple [of] => n=2
    a few => n=3 share=0.5
    half [a|an] | a half => n=0.5
    [a] quarter [of] [an] => n=0.25
    three quarters of an => n=0.75
  hours: |
    $multiple:seconds (hour|hours) and a half => *seconds=3600 +seconds=1800
    $multiple:seconds (hour|hours) and a quarter => *seconds=3600 +seconds=900
    $clock-length{3600-360000}:+seconds $minutes-alone:+seconds
  minutes-alone: |
    $whole{10-59} | $2-digits{1-59} m => *n=60
  days: |
    $multiple:days (day|days) and a half => +days=0.5
    $multiple:months (year|years) and a half => *months=12 +months=6
  duration: |
    $multiple:days (night|nights) => score=0.85
    [for] the (full|whole|entire) $unit => score=0.7 cued=0.95
    all day [long] => days=1 score=0.2 cued=0.95
    <it|them|one|for|stay|staying> all day [long] | full day => days=1 score=0.7 cued=0.95
    overnight => days=1 score=0.3 cued=0.85
    $digits:seconds m => *seconds=60 score=0.2 cued=0.9
    (for|$about|for $about) @duration
    <another|an extra> $unit => score=0
    <$edge [$about|maybe|just]> $bare-length <$edge|.|!|please> => score=0 cued=0.85
  durations: |
    $at-most @duration:until | @duration:until $or-less => score=0.85
    $at-least @duration:from | @duration:from $or-more => score=0.85
    between @amount:from and @amount:until $unit | @amount:from (to|or) @amount:until $unit => loose=1 score=0.85
    between @duration:from and @duration:until | @duration:from to @duration:until => loose=1 score=0.85
  no-duration: |
    (a|one) (sec|s)
    <(wait|hold on|hang on|give me|gimme|just|got|have) [a]> (a|one) minute
    <$amount|$currency|times|twice|once|per> (a|an) (day|week|month|year|hour|night)
    <have|what|call it|such> a (day|night)
    <free|available|open|busy|home|in|out|off|away|working|waiting> [for] the (whole|entire) (day|week)
    $multiple (year|years|month|months) <old|of age>

  # Times
  meridiem: |
    am | a m | a . m => near=5.99
    pm | p m | p . m => near=17.99
  part-of-day: |
    morning | mornings => near=5.99 first=6 last=12
    early morning => near=5.99 first=5 last=9
    mid morning => near=5.99 first=9 last=11
    late morning => near=5.99 first=10 last=12
    afternoon | afternoons | arvo => near=15 first=12 last=18
    early afternoon => near=15 first=12 last=15
    mid afternoon => near=15 first=14 last=16
    late afternoon => near=15 first=16 last=18
    evening | evenings => near=19 first=18 last=22
    early evening => near=19 first=17 last=19
    late evening => near=19 first=20 last=23
  night: |
    night | nite | late night => near=22.9 first=19 last=24
  tonight: |
    tonight | tonite | to night => near=22.9 first=18 last=24
  day-part: |
    [in|during] [the] $part-of-day => score=0.8
    (at|in the|during the) $night => score=0.8
    <$near-day|$weekday> $night => score=0.8
    [at|around] (lunchtime|lunch time) => near=13 first=12 last=14 score=0.8
    [at|around] (dinnertime|dinner time) => near=19 first=18 last=21 score=0.8
    first thing [in the morning] => near=5.99 first=6 last=9 score=0.6 cued=0.9
    early in the morning => near=5.99 first=5 last=9 score=0.8
    early in the afternoon => near=15 first=12 last=15 score=0.8
    late in the afternoon => near=15 first=16 last=18 score=0.8
    early in the evening => near=19 first=17 last=19 score=0.8
    late in the evening | late at night => near=22.9 first=21 last=24 score=0.8
    after lunch => near=15 first=13 last=18 score=0.8
    before lunch => near=5.99 first=6 last=12 score=0.8
    after work => near=19 first=17 last=22 score=0.7
  time-hint: |
    $day-part | $tonight | <this|that|last|$near-day:_|$weekday:_> $night
    breakfast | wake | alarm => near=7
    lunch | brunch => near=13
    dinner | supper => near=19

  spoken-minute: |
    $numeral{10-59}:minute
    (oh|o|zero) $numeral{1-9}:minute
  minutes-off: |
    [a] quarter => n=15
    (5|five) => n=5
    (10|ten) => n=10
    (20|twenty) => n=20
    (25|twenty five) => n=25
    $whole{1-59} (minute|minutes|min|mins)
  named-hour: |
    [12|twelve] [oclock] (noon|midday|mid day) | high noon => hour=12 near=12
    [12|twelve] [oclock] (midnight|mid night) => hour=0
  any-hour: |
    $hour | $named-hour
  about-hour: |
    oneish => hour=1
    twoish => hour=2
    threeish => hour=3
    fourish => hour=4
    fiveish => hour=5
    sixish => hour=6
    sevenish => hour=7
    eightish => hour=8
    nineish => hour=9
    tenish => hour=10
    elevenish => hour=11
    twelveish => hour=12
    noonish => hour=12
  oclock: |
    oclock | o clock | o' clock | o ("|') clock | oclk
  # Each is a time even with no word before it.
  plain-clock: |
    $hour $oclock | $colon-clock $oclock
    $named-hour
    half (past|after) $any-hour [$oclock] => offset=30
    $minutes-off:offset (past|after) $any-hour [$oclock]
    $whole{1-59}:offset past $any-hour [$oclock]
    [a] quarter (to|till|til|of|before) $any-hour [$oclock] => offset=-15
    $whole{1-59}:offset (minute|minutes|min|mins) (to|till|til|before) $any-hour [$oclock] => *offset=-1
    $hour hundred hours | (oh|o|zero) $hour hundred [hours] => am=1
    $4-digits{0-2400}:hhmm (hours|hrs|h) => am=1
    $hour h $minute => am=0.9
    $dotted-clock (hrs|h) | $padded{0-9}:hour $minute (hours|hrs|h) => am=1 score=0.9
    $2-digits{13-23}:hour (hrs|h) => score=0.4 cued=0.95
    (oh|o|zero) $numeral{1-9}:hour $spoken-minute => am=0.9 score=0.85
    $hour : $minute => score=0.9
  # Each is a time after "at", before "pm", or as an answer.
  forward-clock: |
    $hour => score=0 cued=0.9
    $hour $spoken-minute [minutes] => score=0.7 cued=0.97
    $hour [;] $minute => score=0.65 cued=0.95
    $dotted-clock => score=0.4 cued=0.95
    $packed-clock => score=0.05 cued=0.9
    half $hour => offset=30 score=0.75
    $numeral{1300-2300}:hhmm => score=0 cued=0.8
  bare-clock: |
    $forward-clock
    $minutes-off{5-25}:offset (to|till|til|of|before) $any-hour [$oclock] => *offset=-1 score=0.55 cued=0.95
    $whole{13-29}:offset to $any-hour => *offset=-1 score=0.3 cued=0.9
  clock: |
    $colon-clock | $plain-clock | $bare-clock
  time-of-day: |
    $part-of-day | $night
  marked-clock: |
    $clock [in the] $meridiem [(in the|at) $time-of-day:_] => score=1
    $clock ([in the|in|of the] $time-of-day|at $night) => score=1
    [in the] $time-of-day ($colon-clock|$plain-clock) => score=1
    ($digits:hour|$colon-clock|$dotted-clock) p => near=17.99 score=0.85
    $colon-clock a => near=5.99 score=0.3 cued=0.5
    $colon-clock $named-hour:_ => score=1
    $colon-clock (hours|hrs|h)
  exact-time: |
    $colon-clock | $plain-clock | $marked-clock
  any-time: |
    @exact-time | @bare-clock
  time: |
    $plain-clock | $marked-clock | $bare-clock
    (at|@|$about|at $about) @exact-time
    @exact-time (ish|sharp|on the dot)
    @bare-clock (ish|sharp|on the dot) => score=0.85 cued=0.97
    (at|@|at $about) @bare-clock <$stop> => score=0.92 cued=0.97
    (at|@|at $about) @bare-clock => score=0.7 cued=0.95
    (around|round|circa|around about|round about) @bare-clock <$stop> => score=0.7 cued=0.95
    $about @bare-clock => score=0.1 cued=0.95
    <$date-words [,]> $hour ($spoken-minute|$minute) => score=0.9
    <$date-words [,]> $dotted-clock => score=0.85
    <($tonight|$part-of-day|at $night) [,]> @bare-clock <$stop> => score=0.75 cued=0.95
    at $time-of-day $bare-clock => score=0.85 cued=0.97
    @bare-clock <, $tonight> => score=0.75 cued=0.95
    <$edge|,|maybe|say|it|do|be> @bare-clock <$tonight|(this|$near-day:_|$weekday:_) $time-of-day> => score=0.75 cued=0.95
    $about-hour => score=0.9
    [by] (end of [the] [business|work] day|close of business|eod|cob) => hour=17 score=0.6 cued=0.85
    $any-time <or $clock:_ $meridiem> => score=0.9
    in [$about] @hours [time|from now] | [$about] @hours from now => score=0.92
    (after|within) @hours => score=0.4 cued=0.85
    [$about] @hours (later|hence) => score=0.6 cued=0.95
    @hours ago => sign=-1 score=0.85
    in $whole{5-59}:seconds <$stop> => *seconds=60 score=0.3 cued=0.85
    $now => seconds=0 score=0.2 cued=0.4
    <$edge|,|for|is|do|about|it|maybe|please|just> $now => seconds=0 score=0.2 cued=0.9
    <$coming> $now => seconds=0 score=0.8
    asap | as soon as possible | right away | straight away | immediately => seconds=0 score=0.45 cued=0.9
  now: |
    now | right now | just now | at the moment
  coming: |
    free | available | open | from | starting | come | coming | come in | leave | leaving | back | arrive | start
    (table|book|booking|reservation|appointment|taxi|cab|ride|room|it) for
  date-words: |
    $month:_ $day-of-month:_ | $weekday:_ | $near-day:_
  after: |
    after | later than | past | from | starting [at|from] | since | (no|not) (earlier|sooner) than | not before | not until
  before: |
    before | by | until | till | til | up to | up until | earlier than | sooner than | (no|not) later than | not after | prior to
  or-later: |
    (or|and) (later|after) | onwards | onward | at the earliest
  or-earlier: |
    (or|and) (earlier|before|sooner) | at the latest
  time-end: |
    [$about] $any-time
    now => seconds=0
  # "From 10 to 2" is a range, and does not start at 13:50.
  times: |
    $after [$about] @exact-time:from [$or-later] | [at] @exact-time:from $or-later
    $before [$about] @exact-time:until [$or-earlier] | [at] @exact-time:until $or-earlier
    (after|later than|(no|not) earlier than|not before) [$about] @bare-clock:from <$stop> => score=0.88 cued=0.97
    $after [$about] @forward-clock:from => score=0.35 cued=0.95
    (after|(no|not) (earlier|sooner) than|starting [at]) [$about] @bare-clock:from => score=0.35 cued=0.95
    [from|at] @bare-clock:from $or-later => score=0.8 cued=0.97
    (before|by|until|till|til|earlier than|(no|not) later than) [$about] @bare-clock:until <$stop> => score=0.8 cued=0.97
    $before [$about] @bare-clock:until => score=0.3 cued=0.95
    [by|at] @bare-clock:until $or-earlier => score=0.8 cued=0.97
    between $time-end:from (and|$to) $time-end:until => loose=1 score=0.7 cued=0.97
    between $time-end:from (and|$to) @exact-time:until => loose=1 score=1
    from $time-end:from $to $time-end:until => score=0.55 cued=0.97
    from $time-end:from $to @exact-time:until | @exact-time:from $to $time-end:until => score=1
    @bare-clock:from $dash @exact-time:until => loose=1 score=1
    @bare-clock:from $to @exact-time:until => score=0.9
    @hour:from $to @hour:until => score=0.1 cued=0.9
  # A number with the noun that it counts is no part of a date or a time.
  count: |
    $amount (people|person|persons|guests|pax|of us|of them|$companions|$currency|%|percent|nights|star|stars)
    $amount (rooms|beds|bedrooms|tables|seats|tickets|items|players|passengers|miles|km|kg|degrees)
  no-time: |
    (good|gd|nice|great|lovely|wonderful|pleasant) ($part-of-day|$night)
    <$edge> (morning|evening|afternoon) <,|!>
    $currency $amount
    $count | $amount ($day-unit:_|$month-unit:_)
    $amount (minutes|mins|hours) (late|early|long|away)
    (this|that|which|no|the) one | one (of|more|another|point|$companion)
    <(rated|rating|ratings|score|priced|costs|cost|age|aged|version) [of|is|at]> $figure
    (how|what) about <$amount $stop>
    (party|group|family|total) of $whole
    <thats|is|be|do|does> it for $now
    $now <that|i|im|we|can|could|please|lets>

  # Dates
  month: |
    january | jan => month=1
    february | feb => month=2
    march | mar => month=3
    april | apr => month=4
    may => month=5
    june | jun => month=6
    july | jul => month=7
    august | aug => month=8
    september | sept | sep => month=9
    october | oct => month=10
    november | nov => month=11
    december | dec => month=12
  weekday: |
    monday | mondays => weekday=0
    tuesday | tuesdays | tues | tue => weekday=1
    wednesday | wednesdays | weds => weekday=2
    thursday | thursdays | thurs | thur | thu => weekday=3
    friday | fridays | fri => weekday=4
    saturday | saturdays => weekday=5
    sunday | sundays => weekday=6
    mon => weekday=0 score=0.6 cued=0.95
    wed => weekday=2 score=0.1 cued=0.9
    sat => weekday=5 score=0.1 cued=0.9
    sun => weekday=6 score=0.05 cued=0.9
  near-day: |
    today | todays | this day | later today => days=0
    tomorrow | tomorrows | tmrw | tmr | tmw | tomoz | 2moro | 2morrow | to morrow => days=1
    [the] day after (tomorrow|tmrw|next) | overmorrow => days=2
    yesterday | yesterdays => days=-1
    [the] day before yesterday => days=-2
  step: |
    next | the next | the following | following | this next => step=1
    this | the coming | this coming | coming | [this|the] upcoming | the current => step=0
    last | [the] previous | this past | the past | this last => step=-1
  steps: |
    next | the next | [the] following | [the|this] (coming|upcoming) => n=1
    this | [the] current => n=0
    last | [the] previous | (this|the) past => n=-1
  week: |
    $steps:week-step week
    [the] week after next => week-step=2
    [the] week before last => week-step=-2
  other-month: |
    $steps:month-step month
    the month
    [the] month after next => month-step=2
  century: |
    $numeral{19-20} => *n=100
  said: |
    $whole{1-31} | (oh|o|zero) $numeral{1-9}
  said-year: |
    $full-year
    $numeral{1900-2099}:year
    $century:+year ($numeral{10-99}:+year|(oh|o) $numeral{1-9}:+year)
  year: |
    $said-year
    ' $2-digits:year
    $steps:year-step year
  in-year: |
    [,|of|in|in the year] $year
  day-rank: |
    $rank{1-31}:day
  day-of-month: |
    $day-rank | $day-figure | $numeral{1-31}:day
  some-month: |
    $month [.] [$in-year] | $other-month
    $step $month
  day-and-month: |
    $month [.] [the] $day-of-month => score=1
    $month , [the] $day-of-month => score=0.95
    [the] $day-of-month [of|day of|.|,] $month => score=1
    [the] $day-rank in $month => score=1
  figures: |
    $month-figure (/|-) $day-figure (/|-) $year-figure => share=0.7
    $day-figure (/|-) $month-figure (/|-) $year-figure => share=0.3
    $month-figure ~. $day-figure ~. $year-figure => share=0.3
    $day-figure ~. $month-figure ~. $year-figure => share=0.7
    $month-figure / $day-figure => share=0.7 score=0.7 cued=0.95
    $day-figure / $month-figure => share=0.3 score=0.7 cued=0.95
    $month-figure (~.|~-) $day-figure => share=0.55 score=0.03 cued=0.8
    $day-figure (~.|~-) $month-figure => share=0.45 score=0.03 cued=0.8
    $said{1-12}:month $said{1-31}:day $said-year => share=0.7 score=0.8
    $said{1-31}:day $said{1-12}:month $said-year => share=0.3 score=0.8
    [the] $day-rank of the $rank{1-12}:month [$in-year] => score=0.85
  week-of-month: |
    $rank{1-5}:nth
    last | final => nth=-1
  calendar-date: |
    $figures
    $day-and-month [.] [$in-year]
    $year [,] $day-and-month => cued=0.9 score=0.9
    [the] $day-rank [day] [of] $other-month | [the] $day-figure of $other-month
    $other-month [,] [on] the $day-rank
    [the] last day of $some-month => day=-1
    [the] last day of (the year|$year) => month=12 day=31
    [the] end of (the year|$year) => month=12 day=31 score=0.6 cued=0.85
    [the] first [day] of (the year|$year) => month=1 day=1
    [the] end of $some-month => day=-1 score=0.6 cued=0.85
    [the] (start|beginning) of $some-month => day=1 score=0.6 cued=0.85
    [the] $week-of-month $weekday (of|in) $some-month
    [the] $week-of-month week (of|in) $some-month [,|on] $weekday
    $weekday (of|in) the $week-of-month week (of|in) $some-month
    $holiday [$in-year]
  holiday: |
    new years [day] | new year [day] => month=1 day=1 score=0.85
    new (years|year) eve | nye | hogmanay => month=12 day=31
    christmas [day] | xmas [day] => month=12 day=25 score=0.85
    (christmas|xmas) eve => month=12 day=24
    boxing day => month=12 day=26
    [st|st .|saint] (valentines|valentine) [day] => month=2 day=14 score=0.85
    [st|st .|saint] (patricks|patrick|paddys) day | (st|st .|saint) (patricks|patrick) => month=3 day=17
    (st|st .|saint) georges day => month=4 day=23
    groundhog day => month=2 day=2
    [international] womens day => month=3 day=8
    april (fools|fool) [day] => month=4 day=1
    arbor day => month=4 weekday=4 nth=-1
    flag day => month=6 day=14
    epiphany | twelfth night => month=1 day=6 score=0.7
    earth day => month=4 day=22
    anzac day => month=4 day=25
    australia day => month=1 day=26
    may day | [international] workers ['] day => month=5 day=1
    cinco de mayo => month=5 day=5
    juneteenth => month=6 day=19
    canada day => month=7 day=1
    independence day => month=7 day=4
    bastille day => month=7 day=14
    halloween => month=10 day=31 score=0.85
    all saints ['] day => month=11 day=1
    bonfire night | guy fawkes (night|day) => month=11 day=5
    (veterans|remembrance|armistice) ['] day => month=11 day=11
    (martin luther king [jr] [.]|mlk) day => month=1 weekday=0 nth=3
    presidents ['] day => month=2 weekday=0 nth=3
    mothers ['] day => month=5 weekday=6 nth=2
    memorial day => month=5 weekday=0 nth=-1
    fathers ['] day => month=6 weekday=6 nth=3
    (labor|labour) day => month=9 weekday=0 nth=1
    (columbus|indigenous peoples [']) day => month=10 weekday=0 nth=2
    thanksgiving [day] => month=11 weekday=3 nth=4
    black friday => month=11 weekday=3 nth=4 plus=1
    cyber monday => month=11 weekday=3 nth=4 plus=4
    easter [sunday|day] => easter=0 score=0.85
    easter monday => easter=1
    (easter|holy) saturday => easter=-1
    good friday => easter=-2
    maundy thursday => easter=-3
    palm sunday => easter=-7
    mothering sunday => easter=-21
    ash wednesday => easter=-46
    shrove tuesday | pancake day | mardi gras => easter=-47
    ascension day => easter=39
    pentecost | whit sunday | whitsun => easter=49
    whit monday => easter=50
  named-day: |
    $calendar-date
    $weekday
    $step $weekday => score=0.95
    $step $calendar-date => score=0.95
    $weekday [of] $week | $week [,|$dash|on|on the] $weekday => score=1
    $whole{1-9}:week-step $weekday from now
    $whole{1-9}:week-step $weekday ago => *week-step=-1
    [the] $weekday after next => week-step=2 score=0.9
    [this|next|this coming] $weekday [.|,|. ,|$dash] $calendar-date => score=1
    $calendar-date [,|on|on a|, on] $weekday => score=1
    [this|next] $weekday [.|,] [the] $day-rank [$in-year] => score=1
    $weekday the $day-figure => score=0.9
    the $day-rank [,|on|on a] $weekday => score=1
  shifted: |
    in [$about] @days [time|' time|from now|from today] => score=0.92
    @days (from now|hence|time|' time) => score=0.95
    [$about] @days later => score=0.6 cued=0.95
    after @days => score=0.35 cued=0.85
    @days (ago|back) => sign=-1 score=0.85
    @days earlier => sign=-1 score=0.3 cued=0.6
    $days (from|after|since|following) $day:base
    $days (before|prior to|ahead of) $day:base => sign=-1
    $days ago $near-day:base => sign=-1
    [the] [first] $weekday (after|following) $named-day:base => days=1 step=1
    [the] [last] $weekday before $named-day:base => days=-1 step=-1
    in $multiple:days nights => score=0.85
    $multiple:days nights ago => sign=-1 score=0.85
    the day (after|following) $named-day:base => days=1
    the (day|night) before $named-day:base | the eve of $named-day:base => days=-1
    $weeks [on|this|next] $weekday:base | $weeks $near-day:base => score=0.9
    ($weekday:base|$near-day:base) week => days=7 score=0.85
    ($weekday:base|$near-day:base) fortnight => days=14 score=0.85
    the (next|following) day | the day after => days=1 score=0.55 cued=0.8
    the previous day | the day before => days=-1 score=0.55 cued=0.8
  weeks: |
    $multiple:days (week|weeks) => *days=7
    a fortnight => days=14
  day: |
    $near-day | $named-day
  any-day: |
    $day | $shifted
    $shifted [,|on|on the] $weekday | $weekday [,] $shifted => score=1
    $near-day:_ [,] $calendar-date | $near-day [,] $weekday:_ => score=1
  lone-day: |
    the @day-rank => score=0.1 cued=0.7
    @day-rank => score=0.03 cued=0.3
    the $day-figure => score=0 cued=0.5
  rank-day: |
    $digits{1-31}:day (st|nd|rd|th)
    $nth{4-31}:day
  date: |
    $near-day | $shifted | $lone-day | $any-day
    on [the|a] @day => score=0.95
    on the @day-rank <$stop> | on $digits{1-31}:day (st|nd|rd|th) <$stop> => score=0.92
    the $rank-day <$stop> => score=0.85
    on the $day-figure <$edge|.|,|!|?|at|please> => score=0.75 cued=0.95
    the $digits{10-31}:day (st|nd|rd|th) => score=0.7 cued=0.95
    [on] $weekday $day-figure <$edge|.|,|!|?|at> => score=0.75 cued=1
    [the] $day-of-month [of] $month , <$day-figure:_> => score=1
    $weekday (next|coming) <$edge|.|,|!|?|at|please> => step=0 score=0.9
    $day-and-month [,] $2-digits{32-99}:year <$stop> => score=0.9 cued=1
    the @day-rank <$stop> => score=0.25 cued=0.95
    @day-rank <$stop> => score=0.1 cued=0.9
    <$edge> $day-figure <$edge|.|please> => score=0 cued=0.7
    $tonight:implied => days=0
    this $part-of-day:implied => days=0
    last $night:_ => days=-1 score=0.85
  day-end: |
    [on] (@day|@lone-day|@shifted)
  period: |
    $week => score=0.85
    $steps:week-step weekend => first=5 last=6 score=0.85
    [the] weekend after next => week-step=2 first=5 last=6 score=0.85
    early $week | [the] (start|beginning) of $week => first=0 last=2 score=0.85
    (late|later) $week | [the] end of $week => first=3 last=6 score=0.85
    [the] (middle of|mid) $week => first=1 last=3 score=0.85
    $steps:month-step month | $steps:year-step year => score=0.8
    $month $in-year | $step $month => score=0.85
    (early|[the] first half of) [in] $some-month => first=1 last=10 score=0.85
    [the] first week (of|in) $some-month => first=1 last=7 score=0.85
    [the] second week (of|in) $some-month => first=8 last=14 score=0.85
    [the] third week (of|in) $some-month => first=15 last=21 score=0.85
    (mid|[the] middle of) $some-month => first=11 last=20 score=0.85
    (late|[the] last week of) [in] $some-month => first=22 score=0.85
  dates: |
    $period
    (this|the|at the|over the|on the) weekend => week-step=0 first=5 last=6 score=0.8
    (in|during|for) $month <$stop> => score=0.85
    (in|during) $full-year => score=0.6
    $month => score=0.1 cued=0.8
    (from|starting [on|from]|on or after|(no|not) earlier than|not before|not until|as of) @any-day:from [$or-later]
    @any-day:from $or-later
    (by|until|till|til|up to|up until|through|on or before|(no|not) later than|not after) @any-day:until [$or-earlier]
    @any-day:until $or-earlier
    (from|starting) @lone-day:from <$stop> => score=0.85 cued=0.97
    (by|until|till|til) @lone-day:until <$stop> => score=0.85 cued=0.97
    (after|later than) @any-day:from => plus=1
    after @lone-day:from <$stop> => plus=1 score=0.85 cued=0.97
    (before|earlier than) @any-day:until => plus=-1
    before @lone-day:until <$stop> => plus=-1 score=0.85 cued=0.97
    since $since-day:from
    between $day-end:from (and|$to) $day-end:until => loose=1 score=0.9
    [from] $day-end:from $to $day-end:until => cued=1
    [the] $rank-day:from $to [the] $rank-day:until <$stop> => score=0.85
    from $day-end:from $to $day-end:until <$stop> => score=0.9
    [from|between] @day-figure:from (and|$to) @day-and-month:until => score=0.9
    [from] @day-and-month:from $to @day-figure:until <$stop> => score=0.9
    [from] @day-rank:from $to @named-day:until | [from] the @day-rank:from $to @named-day:until => score=0.95
    (within|in the next|over the next|for the next) $days:until => score=0.7
  since-day: |
    @near-day
    $named-day => step=-1
  no-date: |
    may <i|we|you|be|have|not|need|want> | march <on|in|out|to|through>
    <friend|wife|sister|daughter|mother|called|named|im|am> $month <$stop>
    <i|we|you|it|they|he|she|that|this> (may|march) <$word>
    <happy|merry> $holiday
    the day (after|before) <that|this|it>
    $currency $amount
    $count
    $rank (one <$stop>|option|floor|time|choice|street|st|avenue|ave|row|place|birthday|anniversary|class|name|thing|person)
    for $days <from $named-day:_>
    $figures <star|stars|of|cup|inch|rating>
    <rated|rating|scored|score> $figures
    <how are you [doing]|how is it going|hows it going> today
    <(all|thats it|is it|everything|enough|done|help|else|more) [i need|i needed] [for]> today <$edge|.|,|!|thanks|thank>
  # "Move it from 3 to 4" names an old value and a new one.
  no-interval: |
    $moving [$word] [$word] [$word] from ($time-end:_|$day-end:_) to
  moving: |
    change | changed | changing | move | moved | moving | switch | reschedule | shift | push | postpone | amend

spelling:
  a: ay
  b: bee
  c: see cee sea
  d: dee
  f: eff
  g: gee
  h: aitch haitch
  i: eye
  j: jay
  k: kay
  l: el ell
  m: em
  n: en
  o: oh
  p: pee pea
  q: cue queue
  r: are
  s: ess
  t: tee tea
  u: you
  v: vee
  x: ex
  y: why
  z: zed zee
  "0": nil naught
  "9": niner
  x2: double
  x3: triple treble
  x4: quadruple
  "@": at
  ".": dot point period
  "_": underscore
  "-": dash hyphen minus
  "+": plus

words:
  spelling-links: as in for like of
  spelling-fillers: dash hyphen slash space capital uppercase lowercase letter then uh um er erm apostrophe
  no-numerals: ones hundreds thousands millions tens point
  people: >
    people person guest party passenger traveller traveler patient diner attendee visitor
    participant occupant rider pax headcount group seats covers spots spaces tickets
  adults: adult grown
  misspelt: >
    tuesday wednesday thursday saturday tomorrow tonight yesterday january february september
    october november december morning afternoon evening midnight minutes christmas
  titles: mr mrs ms miss mx dr doctor prof professor sir dame mister missus madam rev reverend
  particles: van von der den de del della di da dos das du la le el al bin bint ibn ben abu ter ten st mac mc o d
  surname: surname last family lastname
  around-names: >
    yes yeah yep yup ya sure ok okay alright right well so oh ah uh um er erm hmm hi hello hey
    sorry please thanks thank you it it's is that that's this my the name name's names first full
    i i'm am and be would should under for just here speaking spelled spelt spell of course
    no nope actually its call me put use try
  no-names: >
    i i'd i'll i've a an or but at on in to from with we we're monday tuesday wednesday thursday
    friday saturday sunday today tomorrow tonight yesterday pm what why who when where how not
    lol lmao haha hahaha omg wtf idk dunno nah naw meh huh ugh wow oops yay yo bruh bruv mate dude
    bye goodbye cheers thx ty pls plz nevermind hm mm mhm
  also-names: >
    will may april june august january mark bill grace hope joy faith rose pat sue rob bob jack frank
    grant chase lane drew don art ray dawn summer autumn winter amber ruby penny sunny rich max guy
    victor mike charlie oscar romeo juliet india sierra jay kay dee lee christian earl miles
    brown green white black gray grey young long short little small king prince bishop cook baker
    hall hill wood woods field fields park parks bell ward west north south east day days price
    rice bird fox wolf lamb fish stone rock banks waters rivers brooks bridge bridges church
    street love best good page post power powers strong sharp swift moon star snow frost case
    cross house weeks wells booker walker hunter porter carter fisher turner parker marks bills
    more noble hand head gold silver golden close walls ball bond lord law waller cooks burns
  endings: s es ed d ing ly er r est st ers ness ment ful less able
  small: >
    a about above across after again against all almost along already also although always am among
    an and another any anybody anyone anything anyway anywhere are aren't around as at be because
    been before behind being below beside besides between both but by can can't cannot could
    couldn't did didn't do does doesn't doing don't done down during each either else enough even
    ever every everybody everyone everything except few for from had hadn't has hasn't have haven't
    having he he's her here here's hers herself him himself his how how's however i i'd i'll i'm
    i've if in inside instead into is isn't it it'd it'll it's itself just less let let's many may
    maybe me might mine more most much must my myself near neither never next no nobody none nor not
    nothing now of off ok okay on once only onto or other others otherwise our ours ourselves out
    outside over per perhaps please possibly preferably probably quite rather really same shall she
    she's should shouldn't since so some somebody someone something sometime sometimes somewhere
    soon still such than thank thanks that that'd that'll that's the their theirs them themselves
    then there there's these they they'd they'll they're they've this those though through till to
    today together tomorrow tonight too toward towards under unless until up upon us very via was
    wasn't we we'd we'll we're we've were weren't what what's whatever when when's whenever where
    where's wherever whether which whichever while who who's whoever whom whose why will with within
    without won't would wouldn't yes yesterday yet you you'd you'll you're you've your yours yourself
    works sounds suits ideally monday tuesday wednesday thursday friday saturday sunday
  common: >
    able absolutely accept access accessible accident accommodate accommodation account ache act
    action activity actual actually add addition additional address adjust adult advance advice
    advise afford afraid afternoon age agent ago agree ahead air airline airport alarm allergic
    allergies allergy allow alone alright alter alternative amazing amend amount angry animal
    anniversary annoy anonymous answer anymore anytime apartment apologies apologise apologize app
    appear apply appointment appreciate approximately april area arm arrange arrival arrive arriving
    art ask asap assist assistance assistant assume attend attraction august autumn availability
    available average avoid aware away awesome awful baby back bad bag baggage balance balcony ball
    bank bar base basic basically bath bathroom beach beautiful became become bed bedroom beer began
    begin beginning behalf believe bell best better big bigger biggest bike bill bird birth birthday
    bit black block blood blue board boat body book boot booth bored boring born boss bot bother
    bottle bottom bought box boy boyfriend branch bread break breakfast bridge brief brilliant bring
    broke broken brother brought brown brunch budget build building bus business busy buy bye cab
    cafe cake calendar call calm came cancel cancellation cancelled cancelling capital car card care
    carry case cash cat catch cater cause celebrate celebrating centre center central certain chair
    chance change changing charge chat cheap check checkin checkout cheers chicken child children
    choice choose chose christmas church cinema city class clean clear client clinic clock close
    club code coffee cold colleague collect college color colour come comfortable coming comment
    common company complain complaint complete computer concern concert condition confirm
    confirmation confuse confusing connect consider contact continue convenient cook cool copy
    corner correct cost cough count country couple course cover crap crazy cream create credit cross
    cuisine cup curious current customer cut dad daily damn dark date daughter day deal dear
    december decent decide decision definitely delay delete delicious deliver delivery dentist
    depart departure depend deposit describe desk dessert destination detail diet difference
    different difficult digit dine dining dinner direct direction dirty disabled discount dish
    distance doctor dog dollar door double doubt downtown dress drink drive driving drop dry due
    dumb earlier earliest early east easy eat edit effect eight email emergency empty end enjoy
    enquire enter entire entrance error especially evening event exact example excellent excited
    excuse exist expect expensive experience explain extra eye face fact fail fair fall false family
    fancy fantastic far fare fast father fault favorite favourite february fee feel felt fever field
    figure file fill film final find fine finish fire first fish fit five fix flat flexible flight
    floor fly folks follow food foot forget forgot forgotten form forward found four free fresh
    friend front fuck full fun funny further future game garden gave general get getting gift girl
    girlfriend give given giving glad glass gluten go god goes going gold golf gone gonna good
    goodbye got gotta gotten grab gray great green grey ground group guess guest guide guy gym hair
    half hall hand handle hang happen happy hard hate head headache health hear heard heart heavy
    held hell hello help hey hi high hill hire hit hold holiday home honest hope horrible hospital
    hot hotel hour house huge human hungry hurry hurt husband ice idea ideal ignore ill imagine
    immediately important impossible include including incorrect increase indeed indoor info
    information inquire insurance intend interest internet invite issue item january job join joke
    joking journey july june keep kept key kid kidding kind kinda kitchen knee knew know known lady
    land lane language large last late later latest law lead learn least leave leaving left leg
    letter level life lift light like limit line link list listen little live living load local
    locate location lock long look lose lost lot loud love low luck lucky luggage lunch machine mad
    made mail main make making man manage manager map march mark market married match matter max
    maximum meal mean meant meat medical medicine medium meet member membership men mention menu
    message met method midday middle midnight mile milk mind minimum minute miss mistake mistaken
    mobile moderate modify mom moment money month morning mother move movie moving mum museum music
    name nearby nearly necessary need neighborhood neighbourhood nervous new news nice night nine
    noise noisy nonsense noon nope normal north note notice november number nurse nut obviously
    occasion oclock october odd offer office often oh old one online open operator opinion option
    order ordinary original outdoor own pack package page paid pain pair paper pardon parent park
    part particular partner party pass passenger passport password past patient patio pay payment
    people percent perfect period person personal pet phone pick picture piece pizza place plan
    plane planned planning play pleasure plenty plus point policy pool poor popular position
    positive possible post postcode pound power prefer preference preferred pregnant prepare
    prescription present press pretty previous price print privacy private problem proceed process
    product program promise proper provide pub public pull purchase purpose push put quarter
    question queue quick quiet quit rain raise ran random range rate rating reach read ready real
    reason rebook recall receipt receive recent reckon recommend record red reduce refer reference
    refund refuse regard regular remain remember remind remove rent rental repair repeat replace
    reply report representative request require reschedule reservation reserve reserving reset rest
    restart restaurant result return review rich ride ridiculous right ring river road robot rock
    room rough round route row rude rule run running rush sad safe said sale sat satisfied save saw
    say scared schedule school scratch screen sea search season seat sec second secret section see
    seem seen select sell send sense sent separate september serious serve service set setting seven
    several shame share shit shop shopping short show shower shut sick side sign silly similar
    simple simply single sister sit site sitting situation six size skip sleep slight slot slow
    small smoke smoking snow son song sore sorry sort sound south spa space speak special specific
    spell spelt spend spoke sport spot spring staff stand standard star start state station status
    stay step stone stop stopped store story straight strange street strong stuck student stuff
    stupid style suggest suggestion suit suitable suite summer sun super supper support suppose
    sure surname surprise sweet swim swimming switch system table take takeaway taken taking talk
    taste tax taxi tea team telephone tell ten terrace terrible test text theater theatre thing
    think third thought three ticket time tiny tip tired toilet told took tooth top total touch
    tour town track traffic train transfer travel traveling travelling treat tried trip triple trouble
    true trust try turn twice two type typo unable unavailable uncertain understand understood
    unfortunately unhappy uniform university unknown unsure update upgrade upset urgent use useful
    user using usual vacation valid value vegan vegetarian veggie venue view visit voice wait wake
    walk wall wanna want warm waste watch water way weather website wedding week weekday weekend
    weird welcome well went west wheelchair white whole wide wife wifi win window wine winter wish
    woman women wonder wood word work world worried worry worse worst worth write writing written
    wrong wrote yeah year yep young zero zip
    alcohol annoyed asthmatic category celiac coeliac deaf degree desire device diabetic disappoint
    duration elderly ensure entry etc forecast fresco frustrate furious halal hopeless hosting hoping
    inexpensive intolerant kosher lactose length lonely luxury mood outbound overall overnight
    pescatarian pickup pleasant pricey property retire savings selection serving specify speed
    starving success temperature thankful thirsty title upcoming vehicle verify
