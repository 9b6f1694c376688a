# What the languages' grammars of typed values have in common: figures, and how lengths add up.
# A language's own file uses this one, and adds lines to its categories.
format: rulekit-typed-values
version: 1

spelling:
  a: alpha alfa
  b: bravo
  c: charlie
  d: delta
  e: echo
  f: foxtrot
  g: golf
  h: hotel
  i: india
  j: juliet juliett
  k: kilo
  l: lima
  m: mike
  n: november
  o: oscar
  p: papa
  q: quebec
  r: romeo
  s: sierra
  t: tango
  u: uniform
  v: victor
  w: whiskey whisky
  x: xray
  y: yankee
  z: zulu

grammar:
  # Where a clause ends or a small word follows, so that no noun can be what a number counts.
  stop: |
    $edge | . | , | ; | ! | ? | - | … | $small
  dash: |
    - | – | —

  # Numbers
  whole: |
    $digits | $numeral
  amount: |
    $figure | $numeral
  number: |
    $amount | $measure => score=0
  # A figure with its unit in the same token, as in `2.8kg`.
  measure: |
    $figure (~g|~kg|~kgs|~mg|~lb|~lbs|~oz|~t|~mm|~cm|~m|~km|~mi|~ft|~in|~l|~ml|~cl|~cc|~sqm|~sqft)
    $figure (~kb|~mb|~gb|~tb|~mbps|~gbps|~hz|~ghz|~w|~kw|~kwh|~v|~hp|~mph|~kmh|~x|~pax|~ppl|~eur|~usd)
  ordinal: |
    $rank => score=0
  rank: |
    $nth
  numbers: |
    @figure:from $dash @figure:until => score=0 cued=0.9
    @amount:from + => score=0

  # Durations. A unit's number is its length in seconds, days or months.
  clock-length: |
    $multiple:n $clock-unit:*n
  day-length: |
    $multiple:n $day-unit:*n
  month-length: |
    $multiple:n $month-unit:*n
  multiple: |
    @amount
  hours: |
    $clock-length:seconds
    $clock-length{3600-360000}:+seconds [$and] $clock-length{1-3599}:+seconds
    $clock-length{60-3599}:+seconds [$and] $clock-length{1-59}:+seconds
  days: |
    $day-length:days
    $month-length:months
    $day-length{7-700}:+days [$and] $day-length{1-6}:+days
    $month-length:months [$and] $day-length:days
    $month-length{12-1200}:+months [$and] $month-length{1-11}:+months
  duration: |
    $hours | $days => score=0.85
    $days [$and] $hours => score=0.85
  # A number with no unit, as an answer. The slot's bounds may leave one reading.
  bare-length: |
    $amount{15-999}:seconds => *seconds=60 share=0.8
    $amount{15-999}:days => share=0.2
    $amount{1-14}:seconds => *seconds=3600 share=0.45
    $amount{1-14}:days => share=0.35
    $amount{1-14}:seconds => *seconds=60 share=0.2
  unit: |
    $clock-unit:seconds | $day-unit:days | $month-unit:months
  durations: |
    @amount:from $dash @amount:until $unit => loose=1 score=0.85

  # Times. A clock is a time of day that may lack its am or pm.
  hour: |
    $1-digits:hour
    $2-digits{10-24}:hour
    $padded{0-9}:hour => am=0.8
    $numeral{0-24}:hour
  minute: |
    $2-digits{0-59}:minute
  colon-clock: |
    $hour ~: $minute [~: $minute:_]
  dotted-clock: |
    $hour ~. $minute
  packed-clock: |
    $3-digits{100-959}:hhmm
    $4-digits{1000-2400}:hhmm
    $padded{100-959}:hhmm => am=0.9
  time: |
    $colon-clock

  # Dates
  day-figure: |
    $1-digits{1-9}:day | $2-digits{1-31}:day
  month-figure: |
    $1-digits{1-9}:month | $2-digits{1-12}:month
  full-year: |
    $4-digits{1800-2199}:year
  year-figure: |
    $full-year | $2-digits:year
  slash: |
    / | - | ~.
  iso-date: |
    $full-year $slash $month-figure $slash $day-figure
  calendar-date: |
    $iso-date
    $8-digits{19000101-20991231}:yyyymmdd => score=0.7
    $full-year $slash $month $slash $day-figure => score=1
    $day-figure $slash $month $slash $year-figure => score=1 share=5
    $month $slash $day-figure $slash $year-figure => score=1
    $month / $day-figure | $day-figure / $month => score=1
    $month $slash $full-year $slash $day-figure | $day-figure $slash $full-year $slash $month => score=1
  date: |
    $calendar-date
    $iso-date t $time:implied [z]
