# How Italian says numbers, dates, times, durations, codes and names. Patterns ignore accents.
format: rulekit-typed-values
version: 1
use: ../shared.yaml
numerals: it
decimal-mark: ","

grammar:
  and: |
    e | ed | & | ,
  about: |
    circa | all'incirca | più o meno | esattamente | sui | sulle
  the: |
    il | lo | la | l' | i | le

  # Numbers
  numeral: |
    un | una => n=1 score=0 cued=0.45
    un milione => n=1000000
  decimals: |
    $numeral{0-9} => *n=0.1
    zero $numeral{0-9} | $numeral{10-99} => *n=0.01
  amount: |
    $whole:+n (virgola|punto) $decimals:+n
    $whole e (mezzo|mezza) => +n=0.5
    $figure (mila|k) => *n=1000
    $figure (milione|milioni) => *n=1000000
    una dozzina [di] => n=12
    mezza dozzina [di] => n=6
    una decina [di] => n=10
    una quindicina [di] => n=15
    una ventina [di] => n=20
    una trentina [di] => n=30
    un centinaio [di] => n=100
  number: |
    $about @amount | @amount circa => score=0
    <$edge|a|è> meno $amount => *n=-1 score=0
    <$edge|$small|:> - $figure => *n=-1 score=0
    (un|una) <persona|notte|bambino|camera|biglietto|stella|posto|$edge> => n=1 score=0
    un paio [di|d'] | una coppia [di] => n=2 score=0 cued=0.85
    $whole:+n $currency e $cents:+n <$stop> => score=0
  cents: |
    $whole{1-99} [centesimi] => *n=0.01
  price: |
    [i|gli] [$currency] @amount [$currency]
  currency: |
    € | $ | £ | euro | eur | franchi | dollari | sterline | centesimi
  at-most: |
    sotto [ai] | meno di | al massimo | massimo | max | fino a | entro | non più di | non oltre | inferiore a
  at-least: |
    sopra [ai] | più di | oltre | almeno | [al] minimo | non meno di | superiore a | a partire da
  or-less: |
    o meno | al massimo | in giù
  or-more: |
    o più | (o|e) oltre | in su | come minimo
  numbers: |
    $at-most $price:until | $price:until $or-less => score=0
    $at-least $price:from | $price:from $or-more => score=0
    (tra|fra) $price:from e $price:until | (da|dai) $price:from (a|ai) $price:until => score=0
    @amount:from o @amount:until => score=0 cued=0.9
    $amount:from <$word $or-more> | $amount:until <$word $or-less> => score=0 share=50
  no-value: |
    (un|una|uno) <attimo|momento|secondo|po|pò|altro|altra|domanda|cosa|tavolo|ristorante|prenotazione|appuntamento>
    <un> secondo | secondo <me|te|lei|voi|il|la> | <aspetta|aspetti|solo> un minuto
    <tu|ci|non|chi|dove|come|mi> sei | sei <sicuro|sicura|stato|stata|un|una|gentile|molto|tu>
    <grazie> mille | mille <grazie>
    prima <di|del|della|delle|dell'|che|possibile|volta|classe> | <di|della|come> prima <$stop>

  # Ordinals
  rank: |
    $digits (o|a|°)
  last: |
    ultimo | ultima
  ordinal: |
    $the @rank => score=0
    [$the] $last => n=-1 score=0 cued=0.9

  # Head counts
  self: |
    io | me
  companion: |
    moglie | marito | compagno | compagna | fidanzato | fidanzata | ragazzo | ragazza | amico | amica | figlio | figlia
    bambino | bambina | bimbo | bimba | neonato | madre | padre | mamma | papà | fratello | sorella | nonno | nonna
    zio | zia | cugino | cugina | collega | capo | adulto
  companions: |
    amici | amiche | figli | figlie | bambini | bambine | bimbi | neonati | ragazzi | ragazze | nipoti | fratelli
    sorelle | cugini | colleghi | colleghe | adulti | anziani | studenti
  owner: |
    [$the] (mio|mia|miei|mie|nostro|nostra|nostri|nostre|suo|sua|suoi)
  member: |
    $owner $companion => n=1
    [$owner] @whole ($companion|$companions)
    $owner (genitori|nonni|suoceri|gemelli) => n=2
    @whole coppie => *n=2
  further-member: |
    $member
    $self => n=1
    (altri|altre) @whole [persone]
  party-start: |
    $further-member
    $party-start:+n [,] $further-member:+n
  party: |
    ($party-start:+n|$party:+n) (e|ed|&|+|più|con) $further-member:+n
  head-count: |
    $party => score=0.8
    $member{2-999} => score=0.55 cued=0.9
    con $member => +n=1 score=0.6 cued=0.9
    (solo|soltanto) [per] (io|me) | da (solo|sola) => n=1 adults=1 score=0.7 cued=0.95
    (siamo|saremo|saremmo|veniamo|verremo) [in] @whole{2-999} | noi @whole{2-99} => score=0.9
    <$edge> in @whole{2-99} <$stop> => score=0.6 cued=0.97

  # Durations
  clock-unit: |
    secondo | secondi | sec => n=1
    minuto | minuti | min => n=60
    (quarto|quarti) d'ora => n=900
    ora | ore | oretta | orette | h => n=3600
  day-unit: |
    giorno | giorni | gg | giornata | giornate => n=1
    settimana | settimane => n=7
  month-unit: |
    mese | mesi => n=1
    anno | anni => n=12
  multiple: |
    mezzo | mezza | mezz' => n=0.5
    un paio (di|d') => n=2
    qualche | alcuni | alcune | pochi | poche => n=3 share=0.5
  clock-length: |
    [una] (mezzora|mezzoretta) | una mezz' (ora|oretta) => n=1800
    unora => n=3600
  hours: |
    $clock-length{3600-360000}:+seconds e (mezza|mezzo) => +seconds=1800
    $clock-length{3600-360000}:+seconds e un quarto => +seconds=900
    $clock-length{3600-360000}:+seconds e tre quarti => +seconds=2700
    $clock-length{3600-360000}:+seconds e $minutes-alone:+seconds
  minutes-alone: |
    $whole{5-59} => *n=60
  days: |
    $multiple:days (giorno|giorni) e mezzo => +days=0.5
    $multiple:months (anno|anni) e mezzo => *months=12 +months=6
  duration: |
    $multiple:days (notte|notti) => score=0.85
    (per|$about|per $about) @duration
    <$edge [$about]> $bare-length <$edge|.|!|grazie> => score=0 cued=0.85
  durations: |
    $at-most @duration:until | @duration:until $or-less => score=0.85
    $at-least @duration:from | @duration:from $or-more => score=0.85
    (tra|fra) [i|le] @amount:from e [i|le] @amount:until $unit => loose=1 score=0.85
    (da|dai) @amount:from (a|ai) @amount:until $unit | @amount:from o @amount:until $unit => loose=1 score=0.85
  no-duration: |
    <ho|ha|hanno> $multiple (anno|anni)

  # Times
  part-of-day: |
    mattina | mattino | mattinata => near=5.99 first=6 last=12
    (mattina|mattino) presto | prima mattina => near=5.99 first=5 last=9
    tarda (mattina|mattinata) => near=5.99 first=10 last=12
    pomeriggio => near=15 first=13 last=18
    primo pomeriggio => near=15 first=13 last=15
    tardo pomeriggio => near=15 first=16 last=19
    sera | serata => near=19 first=18 last=23
    prima serata => near=19 first=19 last=21
    tarda (sera|serata) => near=19 first=21 last=24
  night: |
    notte => near=22.9 first=21 last=24
  part-of-today: |
    stamattina | stamani | stamane => near=5.99 first=6 last=12
    stasera => near=19 first=18 last=23
    stanotte => near=22.9 first=21 last=24
    (questa|questo) ($part-of-day|$night)
  time-of-day: |
    [di|del|della|nel|nella|in|al|alla|la|il] $part-of-day | (di|della) $night
  day-part: |
    $time-of-day => score=0.8
    <$near-day:_|$weekday:_> $night => score=0.8
    (a|per|all'ora di) pranzo => near=13 first=12 last=14 score=0.7
    (a|per|all'ora di) cena => near=19 first=19 last=22 score=0.7
    dopo pranzo => near=15 first=14 last=18 score=0.8
    dopo cena => near=22 first=21 last=24 score=0.8
  time-hint: |
    $time-of-day | $part-of-today | <$near-day:_|$weekday:_> $night
    colazione | sveglia | domattina => near=7
    pranzo | pranzare => near=13
    cena | cenare => near=19
  named-hour: |
    mezzogiorno | mezzodì => hour=12 near=12
    mezzanotte => hour=0
  past-hour: |
    e un quarto => offset=15
    e (mezza|mezzo) => offset=30
    e tre quarti => offset=45
    e $whole{1-59}:offset [minuti]
    meno un quarto => offset=-15
    meno $whole{1-29}:offset [minuti] => *offset=-1
  plain-clock: |
    $named-hour [$past-hour]
    $hour e un quarto => offset=15 score=1
    $hour e tre quarti => offset=45 score=1
    $hour meno un quarto => offset=-15 score=1
    ($hour|$colon-clock|$dotted-clock) in punto
    un quarto (alle|all'|a) ($hour|$named-hour) => offset=-15
    $whole{1-29}:offset minuti (alle|all'|a) ($hour|$named-hour) => *offset=-1
  bare-clock: |
    $hour => score=0 cued=0.9
    $hour e (mezza|mezzo) => offset=30 score=0.7 cued=0.97
    $hour e $whole{5-59}:minute [minuti] => score=0.55 cued=0.97
    $hour meno $whole{1-29}:offset [minuti] => *offset=-1 score=0.7 cued=0.97
    $hour ($numeral{10-59}:minute|$minute) => score=0.55 cued=0.95
    $dotted-clock | $hour ~, $minute => score=0.4 cued=0.95
    $packed-clock => score=0.05 cued=0.9
  exact-time: |
    $colon-clock | $plain-clock
    ($colon-clock|$plain-clock|$bare-clock) $time-of-day => score=1
    (ore|h) (@colon-clock|@plain-clock|@bare-clock) [$time-of-day] => score=1
  any-time: |
    @exact-time | @bare-clock
  # The article, alone or in a preposition, makes a number a time: "le tre", "all'una".
  at: |
    alle | all' | (per|verso|intorno a|circa) (le|l') | (intorno|attorno|circa) (alle|all') | sulle
  time: |
    $exact-time | $bare-clock
    ($at|a|verso|per|le|l') @exact-time [circa]
    $at @bare-clock [circa] => score=0.92 cued=0.97
    (le|l') @bare-clock <$stop> => score=0.6 cued=0.97
    (tra|fra) [$about] @hours => score=0.92
    @hours (dopo|più tardi) => score=0.6 cued=0.95
    @hours fa => sign=-1 score=0.85
    adesso | proprio ora => seconds=0 score=0.2 cued=0.9
    subito | [il] prima possibile | al più presto => seconds=0 score=0.45 cued=0.9
    <per|da> (adesso|subito) => seconds=0 score=0.8
  after: |
    dopo (le|l') | [a partire] (dalle|dall') | non prima (delle|dell')
  before: |
    prima (delle|dell') | (entro|non oltre|non dopo) (le|l') | fino (alle|all') | al più tardi (alle|all')
  times: |
    $after $any-time:from [in poi] | (dopo|da) @exact-time:from [in poi] => score=0.92 cued=0.97
    $before $any-time:until | (prima di|entro|fino a) @exact-time:until => score=0.92
    (tra|fra) [le|l'] $any-time:from e (le|l') $any-time:until => loose=1 score=0.95
    (tra|fra) (le|l') $any-time:from e $any-time:until => loose=1 score=0.9
    (dalle|dall'|da) $any-time:from [fino] (alle|all') $any-time:until => score=0.95
    (dalle|dall') $any-time:from [fino] a @exact-time:until => score=0.95
    $any-time:from $dash @exact-time:until => loose=1 score=0.95
  count: |
    $amount (persona|persone|ospiti|$companions|$currency|%|per cento|notte|notti|stella|stelle|posti|coperti)
    $amount (camere|stanze|letti|tavoli|biglietti|pezzi|km|kg|gradi)
  no-time: |
    (buona|buon) ($part-of-day|$night)
    $count | $amount ($day-unit:_|$month-unit:_) | $currency $amount
    (un|uno) <$word>

  # Dates
  month: |
    gennaio | gen => month=1
    febbraio | feb => month=2
    marzo | mar => month=3
    aprile | apr => month=4
    maggio | mag => month=5
    giugno | giu => month=6
    luglio | lug => month=7
    agosto | ago => month=8
    settembre | set | sett => month=9
    ottobre | ott => month=10
    novembre | nov => month=11
    dicembre | dic => month=12
  weekday: |
    lunedì => weekday=0
    martedì => weekday=1
    mercoledì => weekday=2
    giovedì => weekday=3
    venerdì => weekday=4
    sabato => weekday=5
    domenica => weekday=6
    lun => weekday=0 score=0.5 cued=0.9
    mar => weekday=1 score=0.2 cued=0.9
    mer => weekday=2 score=0.5 cued=0.9
    gio => weekday=3 score=0.3 cued=0.9
    ven => weekday=4 score=0.5 cued=0.9
    sab => weekday=5 score=0.5 cued=0.9
    dom => weekday=6 score=0.5 cued=0.9
  near-day: |
    oggi | quest'oggi | in giornata => days=0
    domani => days=1
    dopodomani | dopo domani | domani l'altro => days=2
    ieri => days=-1
    [l'] altroieri | l'altro ieri | ieri l'altro | avantieri => days=-2
  next: |
    prossimo | prossima | venturo | ventura
  this: |
    questo | questa | quest'
  past: |
    scorso | scorsa | passato | passata
  step: |
    $next => step=1 share=0.4
    $next | $this => step=0
    $past => step=-1
  steps: |
    $next => n=1
    $this => n=0
    $past => n=-1
  week: |
    [la|della|di] ($steps:week-step settimana|settimana $steps:week-step)
  other-month: |
    [il|del|di] ($steps:month-step mese|mese $steps:month-step)
    del mese
  year: |
    [del] ($full-year|$numeral{1900-2099}:year)
    [il|l'|del|dell'|di] ($steps:year-step anno|anno $steps:year-step)
  day-of-month: |
    $day-figure | $numeral{1-31}:day
    primo | 1 (o|°) => day=1
  some-month: |
    [di] $month [$year] | $other-month
  day-and-month: |
    $day-of-month [di] $month => score=1
  week-of-month: |
    $rank{1-5}:nth
    $last => nth=-1
  calendar-date: |
    $day-and-month [.|,] [$year]
    $day-figure $slash $month-figure $slash $year-figure
    $day-figure / $month-figure => score=0.8 cued=0.95
    $day-figure (~.|~-) $month-figure => score=0.03 cued=0.8
    $day-of-month $other-month
    [a] fine ($some-month|mese) => day=-1 score=0.6 cued=0.85
    $week-of-month $weekday $some-month
    $holiday [$year]
  holiday: |
    capodanno => month=1 day=1 share=0.55
    capodanno => month=12 day=31 share=0.45
    primo dell'anno => month=1 day=1
    epifania | befana => month=1 day=6
    san valentino => month=2 day=14
    festa della donna => month=3 day=8
    festa del papà => month=3 day=19
    festa della liberazione => month=4 day=25
    festa (del lavoro|dei lavoratori) => month=5 day=1
    festa della mamma => month=5 weekday=6 nth=2
    festa della repubblica => month=6 day=2
    ferragosto => month=8 day=15
    halloween => month=10 day=31
    ognissanti | tutti i santi => month=11 day=1
    immacolata => month=12 day=8 score=0.7
    vigilia [di natale] => month=12 day=24 score=0.85
    [giorno di] natale => month=12 day=25 score=0.85
    santo stefano => month=12 day=26 score=0.85
    san silvestro | ultimo dell'anno => month=12 day=31
    martedì grasso => easter=-47
    mercoledì delle ceneri => easter=-46
    domenica delle palme => easter=-7
    giovedì santo => easter=-3
    venerdì santo => easter=-2
    [domenica di] pasqua => easter=0 score=0.9
    pasquetta | lunedì (dell'angelo|di pasqua) => easter=1
    pentecoste => easter=49
  named-day: |
    $calendar-date | $weekday
    $step ($weekday|$holiday) | ($weekday|$holiday) $step => score=0.95
    $weekday $week | $week [,|di|il] $weekday => score=1
    $weekday [.|,] [il] $calendar-date => score=1
    $weekday [il] $day-of-month => score=0.85 cued=1
  shifted: |
    (tra|fra) [$about] @days => score=0.92
    @days (dopo|più tardi) => score=0.6 cued=0.95
    @days fa => sign=-1 score=0.85
    $days (dopo [il]|da) $day:base
    $days prima (di|del|dell') $day:base => sign=-1
    il giorno dopo [il] $named-day:base => days=1
    il giorno prima (di|del|dell') $named-day:base => days=-1
    $weekday dopo [il] $named-day:base => days=1 step=1
    $weekday prima (di|del|dell') $named-day:base => days=-1 step=-1
    $weekday (tra|fra) $days => score=1
    ($near-day:base|$weekday:base) a otto => days=7
    il giorno (dopo|seguente|successivo) | l'indomani => days=1 score=0.55 cued=0.8
  day: |
    $near-day | $named-day
  any-day: |
    $day | $shifted
  tomorrow-morning: |
    domattina => near=5.99 first=6 last=12
  date: |
    $any-day
    (il|l'|la|lo|il giorno|di) @day => score=0.95
    (il|l') $day-of-month <$stop> => score=0.7 cued=0.97
    il primo <$stop> => day=1 score=0.2 cued=0.95
    [il] giorno $day-of-month => score=0.92
    <$edge> $day-of-month <$edge|.> => score=0 cued=0.7
    $part-of-today:implied => days=0
    $tomorrow-morning:implied => days=1
  day-end: |
    @any-day | @day-of-month
  from: |
    dal | dall' | dalla
  until: |
    [fino] (al|all'|alla)
  period: |
    $week => score=0.85
    [il] ($steps:week-step $weekend|$weekend $steps:week-step) => first=5 last=6 score=0.85
    [a|all'] inizio $week => first=0 last=2 score=0.85
    [a] metà $week => first=1 last=3 score=0.85
    [il] ($steps:month-step mese|mese $steps:month-step) => score=0.8
    [il|l'] ($steps:year-step anno|anno $steps:year-step) => score=0.8
    [a|ad|in] $month $year => score=0.85
    ([a|all'] inizio|[ai] primi) $some-month => first=1 last=10 score=0.85
    [a] metà $some-month => first=11 last=20 score=0.85
  weekend: |
    weekend | week end | fine settimana | finesettimana
  dates: |
    $period
    (il|nel) $weekend => week-step=0 first=5 last=6 score=0.8
    (a|ad|in|nel mese di) $month => score=0.85
    $month => score=0.05 cued=0.8
    [a partire] ($from $day-end:from|da @any-day:from) [in poi] => score=0.9
    (fino (al|all')|entro (il|l')) $day-end:until | (fino a|entro) @any-day:until => score=0.9
    dopo (il|l') $day-end:from | dopo @named-day:from => plus=1 score=0.9
    prima (del|dell') $day-end:until | prima di @any-day:until => plus=-1 score=0.9
    (tra|fra) ((il|l') $day-end:from|@any-day:from) e ((il|l') $day-end:until|@any-day:until) => loose=1 score=0.9
    ($from $day-end:from|da @any-day:from) ($until $day-end:until|[fino] a @any-day:until) => score=0.95
    @day-figure:from $dash @day-and-month:until => score=0.9
    (entro|nei prossimi) $days:until => score=0.7
  no-date: |
    (buon|buona|felice) $holiday
    <$edge|,> a domani <$edge|!|.>
    $count | $currency $amount
    $rank (piano|opzione|volta|posto|fila|scelta|orario)
  no-interval: |
    $moving [$word] [$word] [$word] ($from|da|dalle) ($day-end:_|$any-time:_) (a|al|alle|all')
  moving: |
    spostare | sposta | spostarlo | spostarla | cambiare | cambia | anticipare | posticipare

spelling:
  a: ancona
  b: bari bologna bi
  c: como ci
  d: domodossola di
  e: empoli
  f: firenze effe
  g: genova gi
  h: acca
  i: imola
  j: jolly
  k: kappa cappa
  l: livorno elle
  m: milano emme
  n: napoli enne
  o: otranto
  p: palermo padova pi
  q: cu qu
  r: roma erre
  s: savona salerno esse
  t: torino ti
  u: udine
  v: venezia vu vi
  w: washington
  x: ics
  y: ipsilon york
  z: zara zeta
  x2: doppio doppia
  x3: triplo tripla
  "@": chiocciola at
  ".": punto dot
  "_": underscore
  "-": trattino
  "+": più

words:
  spelling-links: come di
  spelling-fillers: trattino barra spazio maiuscola maiuscolo minuscola minuscolo lettera poi ehm
  no-numerals: un una virgola prime primi
  people: person ospit coperti posti partecipant passegger pazient viaggiator commensali gruppo people guest
  adults: adult
  misspelt: >
    martedi mercoledi giovedi venerdi domenica dopodomani febbraio settembre ottobre novembre
    dicembre pomeriggio mezzogiorno mezzanotte
  titles: signor signore signora signorina sig sigra dott dottor dottore dottoressa prof professor avv ing
  particles: di de del della dello dei degli da dal dalla dall dell d la lo li van von
  surname: cognome
  around-names: >
    sì certo certamente ok okay va bene allora ehm ciao salve buongiorno buonasera grazie per favore
    è e il mio nome sono mi chiamo a io si scrive no
  no-names: >
    io noi o ma alle al in con lunedì martedì mercoledì giovedì venerdì sabato oggi domani stasera
    ieri che cosa perché chi quando dove come non boh mah beh ahah lol arrivederci
  also-names: >
    rosa bianco bianca rosso rossi bianchi neri verdi bruno franco felice serena chiara vera
    domenica natale pasquale leone gallo costa fontana monti villa sala conte conti re greco romano
    russo piano porta grande bello bella massimo primo marino riva serra valle
  endings: mente
  small: >
    a abbiamo ad adesso agli ai al all alla alle allo allora altra altre altri altro anche ancora
    avete c che chi ci circa come con cosa così cui d da dagli dai dal dall dalla dalle degli dei
    del dell della delle dello di dopo dove e è ed ecco era essere fa fino forse fra già gli grazie
    ha hai hanno ho i il in invece io l la le lei li lo loro lui ma magari mai me meglio meno mi
    mia mie miei mio molto ne negli nei nel nell nella nelle nessun nessuna nessuno niente no noi
    non nostra nostro o oggi ogni ok oppure ora per perché però più po poi possiamo posso potete
    potrebbe potrei prima proprio può puoi qua qual qualche qualcosa qualcuno quale qualsiasi quando
    quanti quanto quella quello quest questa questo qui quindi sarà sarebbe se sei sempre senza si
    sì sia siamo siete solo sono sotto sta sto su sua sul sulla suo te ti tra troppo tu tua tuo
    tutti tutto un una uno va vi voglio voi vorrei vorremmo domani stasera ieri
  common: >
    acqua aeroporto agosto aiutare aiuto albergo allergia allergico andare anno anni annullare
    aperto appuntamento aprile arrivare arrivederci arrivo aspetta aspetti attimo auto avere bagno
    bambini bambino basta bella bello bene benissimo bianca bianco biglietto bisogno buon buona
    buonasera buongiorno buono cambiare camera cancellare cane capire capisco capito cara caro carta
    casa cena cenare centro cerca cercando cercare cerco certamente certo chiamare chiamo chiaro
    chiuso ciao cibo città codice cognome colazione compleanno conferma confermare confermo conto
    corretto costa costo costoso cucina data dentro detto deve devo dicembre dire disdire
    disponibile disponibilità doppia dottore economica economico errore esatto est esterno famiglia
    fare favore febbraio felice figli figlio fine fuori gennaio gente gentile giorni giorno giovedì
    giugno giusto grande gruppo idea importa indifferente indirizzo informazioni inizio insieme
    interno lavoro libero luglio lunedì maggio male mangiare marito martedì marzo massimo mattina
    medico menu mercoledì mese mezza mezzo minuti modificare moderato moglie momento nome nord notte
    notti novembre numero nuova nuovo orario ordinare ordine ore ospiti ottimo ottobre ovest pagare
    parcheggio parlare parte partenza partire penso perfetto persona persone pesce piace piacere
    piano piccolo pizza pomeriggio porta possibile posti posto pranzo preferenza preferirei
    preferisco prego prendere prendo prenotare prenotato prenotazione presto prezzo primo problema
    prossima prossimo purtroppo ricominciare ripetere ristorante ritardo rosso sabato sala salve
    sapere sbagliato scusa scusi sera serve servizio settembre settimana sicuro singola so spostare
    stanza stazione stelle stesso strada subito sud tardi tavolo taxi telefono tempo tipo treno
    trovare ultimo urgente vedere vegano vegetariano venerdì venire vero via viaggio vicino vino
    visita volo volta zona domenica
    affamato affamata allergica arrabbiato arrabbiata celiaco celiaca cliente confuso confusa contento
    contenta curioso curiosa deluso delusa disperato disperata impegnato impegnata incinta indeciso
    indecisa interessato interessata libera malato malata occupato occupata paziente pensionato
    preoccupato preoccupata pronto pronta sicura soddisfatto soddisfatta sposato sposata stanco stanca
    stato stata studente triste vegana vegetariana
