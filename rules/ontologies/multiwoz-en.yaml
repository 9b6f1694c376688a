# The slots of `multiwoz`, made for reading English: each has values or a type, and words that point at it.
#
# The venues and stations are those of MultiWOZ's database (Budzianowski et al., 2018; MIT licence),
# spelled as the labels of version 2.1 mostly spell them. The foods are DSTC2's (Henderson et al., 2014).
format: rulekit-ontology
version: 1

requestable: [
  attraction.address, attraction.area, attraction.fee, attraction.phone, attraction.postcode,
  attraction.type,
  hotel.address, hotel.area, hotel.internet, hotel.parking, hotel.phone, hotel.postcode,
  hotel.pricerange, hotel.ref, hotel.stars, hotel.type,
  restaurant.address, restaurant.area, restaurant.food, restaurant.phone, restaurant.postcode,
  restaurant.pricerange, restaurant.ref,
  taxi.car, taxi.phone,
  train.arriveby, train.duration, train.id, train.leaveat, train.ref, train.ticket]

aliases:
  slots:
    attraction.address: [attraction.addr]
    attraction.postcode: [attraction.post]
    attraction.fee: [attraction.entrance fee, entrance fee, entrance, admission]
    hotel.pricerange: [hotel.price, hotel.price range]
    hotel.day: [hotel.book day]
    hotel.people: [hotel.book people]
    hotel.stay: [hotel.book stay]
    hotel.address: [hotel.addr]
    hotel.postcode: [hotel.post]
    restaurant.pricerange: [restaurant.price, restaurant.price range]
    restaurant.day: [restaurant.book day]
    restaurant.people: [restaurant.book people]
    restaurant.time: [restaurant.book time]
    restaurant.address: [restaurant.addr]
    restaurant.postcode: [restaurant.post]
    taxi.departure: [taxi.depart]
    taxi.destination: [taxi.dest]
    taxi.leaveat: [taxi.leave, taxi.leave at]
    taxi.arriveby: [taxi.arrive, taxi.arrive by]
    taxi.car: [taxi.type]
    train.departure: [train.depart]
    train.destination: [train.dest]
    train.leaveat: [train.leave, train.leave at]
    train.arriveby: [train.arrive, train.arrive by]
    train.people: [train.book people]
    train.duration: [train.time]
    train.id: [train.train id]
    train.ticket: [train.price]

# What the tracker `multiwoz` needs to know of the slots.
facts:
  # It names a venue.
  venue: [attraction.name, hotel.name, restaurant.name]
  # It is given to book a venue, not to find one.
  books: [hotel.day, hotel.people, hotel.stay, restaurant.day, restaurant.people, restaurant.time]
  # It counts people.
  party: [hotel.people, restaurant.people, train.people]
  # The system repeats it only if the user has asked for it.
  echoed: [
    attraction.area, hotel.area, restaurant.area, restaurant.food, train.departure,
    train.destination]
  # Where a journey starts and ends.
  ends: [[taxi.departure, taxi.destination], [train.departure, train.destination]]
  # What the user can only ask about a venue.
  detail: [
    [attraction.address, attraction], [attraction.phone, attraction],
    [attraction.postcode, attraction], [attraction.fee, attraction],
    [hotel.address, hotel], [hotel.phone, hotel], [hotel.postcode, hotel], [hotel.ref, hotel],
    [restaurant.address, restaurant], [restaurant.phone, restaurant],
    [restaurant.postcode, restaurant], [restaurant.ref, restaurant]]
  # How the system says how many venues match.
  counts: [[attraction.choice, attraction], [hotel.choice, hotel], [restaurant.choice, restaurant]]
  # No other domain has such a slot, so a value of it says what the user is talking about.
  telling: [
    attraction.name, attraction.type, hotel.name, hotel.type, hotel.stars, hotel.stay,
    hotel.parking, hotel.internet, restaurant.name, restaurant.food]
  # Its values are kinds of venue, as in "the museum".
  venue-kind: [attraction.type, hotel.type]
  # A venue has it or not.
  amenity: [hotel.internet, hotel.parking]
  # The labels may say that the user has no preference for it.
  optional-wish: [
    attraction.area, hotel.area, hotel.pricerange, restaurant.area, restaurant.food,
    restaurant.pricerange]
  # The minutes of a time that users search by.
  quarter: ['00', '15', '30', '45']
  # The part of town of each venue.
  located: [
    [abbey pool and astroturf pitch, east], [adc theatre, centre], [all saints church, centre],
    [ballare, centre], [broughton house gallery, centre], [byard art, south],
    [cafe jello gallery, west], [camboats, east], [cambridge and county folk museum, west],
    [cambridge arts theatre, centre], [cambridge artworks, east],
    [cambridge book and print gallery, west], [cambridge contemporary art, centre],
    [cambridge museum of technology, east], [cambridge university botanic gardens, centre],
    [castle galleries, centre], [cherry hinton hall and grounds, east],
    [cherry hinton water play, east], [christ college, centre], [churchills college, west],
    [cineworld cinema, south], [clare college, west], [clare hall, west], [club salsa, centre],
    [corpus christi, centre], [downing college, centre], [emmanuel college, centre],
    [funky fun house, east], [gallery at twelve a high street, east],
    [gonville and caius college, centre], [great saint marys church, centre],
    [holy trinity church, centre], [hughes hall, centre], [jesus college, centre],
    [jesus green outdoor pool, north], [kambar, centre], [kettles yard, west],
    [kings college, centre], [kings hedges learner pool, north],
    [little saint marys church, centre], [lynne strover gallery, west], [magdalene college, west],
    [milton country park, north], [mumford theatre, centre],
    [museum of archaelogy and anthropology, centre], [museum of classical archaeology, west],
    [nusha, south], [old schools, centre], [parkside pools, centre], [pembroke college, centre],
    [peoples portraits exhibition at girton college, west], [primavera, centre],
    [queens college, west], [regency gallery, centre], [riverboat georgina, north],
    [ruskin gallery, centre], [saint barnabas press gallery, east],
    [saint catharines college, centre], [saint johns college, centre], [scott polar museum, centre],
    [scudamores punting co, centre], [sheeps green and lammas land park fen causeway, south],
    [sidney sussex college, centre], [soul tree nightclub, centre], [tenpin, south],
    [the cambridge corn exchange, centre], [cambridge punter, centre],
    [cherry hinton village centre, east], [the fez club, centre], [fitzwilliam museum, centre],
    [the junction, south], [the man on the moon, centre], [the place, south],
    [trinity college, centre], [vue cinema, centre], [wandlebury country park, south],
    [whale of a time, west], [whipple museum of the history of science, centre],
    [williams art and antiques, centre], [a and b guest house, east], [acorn guest house, north],
    [alexander bed and breakfast, centre], [allenbell, east], [alpha-milton guest house, north],
    [arbury lodge guesthouse, north], [archway house, north], [ashley hotel, north],
    [autumn house, east], [avalon, north], [aylesbray lodge guest house, south],
    [bridge guest house, south], [carolina bed and breakfast, east],
    [city centre north b and b, north], [cityroomz, centre], [el shaddia guesthouse, centre],
    [express by holiday inn cambridge, east], [finches bed and breakfast, west],
    [gonville hotel, centre], [hamilton lodge, north], [hobsons house, west],
    [home from home, north], [huntingdon marriott hotel, west], [kirkwood house, north],
    [leverton house, east], [limehouse, north], [lovell lodge, north],
    [rosas bed and breakfast, south], [cambridge belfry, west], [lensfield hotel, south],
    [university arms hotel, centre], [warkworth house, east], [worth house, north],
    [ali baba, centre], [anatolia, centre], [ask, centre], [backstreet bistro, centre],
    [bangkok city, centre], [bedouin, centre], [bloomsbury restaurant, centre], [cafe uno, centre],
    [cambridge lodge restaurant, west], [charlie chan, centre], [chiquito restaurant bar, south],
    [city stop restaurant, north], [clowns cafe, centre], [cocum, west], [cote, centre],
    [cotto, centre], [curry garden, centre], [curry king, centre], [curry prince, east],
    [curry queen, centre], [da vinci pizzeria, north], [darrys cookhouse and wine shop, centre],
    [de luca cucina and bar, centre], [dojo noodle bar, centre], [don pasquale pizzeria, centre],
    [efes restaurant, centre], [eraina, centre], [fitzbillies restaurant, centre],
    [frankie and bennys, south], [galleria, centre], [golden house, centre], [golden wok, north],
    [gourmet burger kitchen, centre], [graffiti, west], [grafton hotel restaurant, east],
    [hakka, north], [hk fusion, centre], [hotel du vin and bistro, centre], [india house, west],
    [j restaurant, centre], [jinling noodle bar, centre], [kohinoor, centre], [kymmoy, centre],
    [la margherita, west], [la mimosa, centre], [la raza, centre], [la tasca, centre],
    [lan hong house, centre], [little seoul, centre], [loch fyne, centre],
    [mahal of cambridge, centre], [maharajah tandoori restaurant, west], [meghna, west],
    [meze bar, centre], [michaelhouse cafe, centre], [midsummer house restaurant, centre],
    [nandos, south], [nandos city centre, centre], [panahar, centre], [peking restaurant, south],
    [pipasha restaurant, east], [pizza express, centre], [pizza express fen ditton, centre],
    [pizza hut cherry hinton, south], [pizza hut city centre, centre], [pizza hut fenditton, east],
    [prezzo, west], [rajmahal, east], [restaurant alimentum, south], [restaurant one seven, centre],
    [restaurant two two, north], [rice boat, west], [rice house, centre],
    [riverside brasserie, centre], [royal spice, north], [royal standard, east],
    [saffron brasserie, centre], [saigon city, north], [saint johns chop house, west],
    [sala thong, west], [sesame restaurant and bar, centre], [shanghai family restaurant, centre],
    [shiraz, centre], [sitar tandoori, east],
    [stazione restaurant and coffee bar, centre], [taj tandoori, south], [tandoori palace, west],
    [tang chinese, centre], [thanh binh, west], [cambridge chop house, centre],
    [copper kettle, centre], [cow pizza kitchen and bar, centre], [the gandhi, centre],
    [the gardenia, centre], [golden curry, centre], [good luck, south], [the hotpot, north],
    [the lucky star, south], [the missing sock, east], [nirala, north], [the oak bistro, centre],
    [river bar steakhouse and grill, centre], [the slug and lettuce, centre],
    [the varsity restaurant, centre], [travellers rest, west], [ugly duckling, centre],
    [wagamama, centre], [yippee noodle bar, centre], [yu garden, east], [zizzi cambridge, centre]]
  # The system asks about a booking without naming the domain.
  asks-for: [
    [booking.people, hotel.people], [booking.people, restaurant.people],
    [booking.people, train.people], [booking.stay, hotel.stay]]

domains:
  attraction:
    called: [place to go, places to go, place to visit, places to visit, thing to do, things to do,
      something to do, there to do, see and do, something fun, somewhere to go,
      sightseeing, church, something to see, things to see, to see in, go somewhere,
      something interesting, tourist, is to do]
  hotel: {called: [room, places to stay, can stay]}
  restaurant: {called: [table, places to eat, dine, dining, eat, dinner, lunch, food, cuisine]}
  taxi: {called: [commute]}

slots:
  attraction.area: &area
    values: [centre, east, north, south, west]
    synonyms:
      centre: [middle of town, middle of the city, middle of cambridge]
      east: [eastern]
      north: [northern]
      south: [southern]
      west: [western]
  attraction.name:
    values: [
      abbey pool and astroturf pitch, adc theatre, all saints church, ballare,
      broughton house gallery, byard art, cafe jello gallery, camboats,
      cambridge and county folk museum, cambridge arts theatre, cambridge artworks,
      cambridge book and print gallery, cambridge contemporary art, cambridge museum of technology,
      cambridge punter, cambridge university botanic gardens, castle galleries,
      cherry hinton hall and grounds, cherry hinton village centre, cherry hinton water play,
      christ college, churchills college, cineworld cinema, clare college, clare hall, club salsa,
      corpus christi, downing college, emmanuel college, fitzwilliam museum, funky fun house,
      gallery at twelve a high street, gonville and caius college, great saint marys church,
      holy trinity church, hughes hall, jesus college, jesus green outdoor pool, kambar,
      kettles yard, kings college, kings hedges learner pool, little saint marys church,
      lynne strover gallery, magdalene college, milton country park, mumford theatre,
      museum of archaelogy and anthropology, museum of classical archaeology, nusha, old schools,
      parkside pools, pembroke college, peoples portraits exhibition at girton college, primavera,
      queens college, regency gallery, riverboat georgina, ruskin gallery,
      saint barnabas press gallery, saint catharines college, saint johns college,
      scott polar museum, scudamores punting co, sheeps green and lammas land park fen causeway,
      sidney sussex college, soul tree nightclub, tenpin, the cambridge corn exchange, the fez club,
      the junction, the man on the moon, the place, trinity college, vue cinema,
      wandlebury country park, whale of a time, whipple museum of the history of science,
      williams art and antiques]
    synonyms: &attractions
      abbey pool and astroturf pitch: [abbey pool]
      adc theatre: [adc, adc theater]
      all saints church: [all saint 's church, all saints]
      broughton house gallery: [broughton house, broughton]
      cafe jello gallery: [cafe jello]
      cambridge and county folk museum: [folk museum]
      cambridge arts theatre: [arts theatre, cambridge arts theater]
      cambridge book and print gallery: [cambridge book and print]
      cambridge museum of technology: [museum of technology]
      cambridge university botanic gardens: [botanic gardens, botanical gardens,
        cambridge university botanical gardens]
      cherry hinton water play: [cherry hinton water park]
      christ college: [christ 's college]
      churchills college: [churchill college]
      cineworld cinema: [cineworld]
      fitzwilliam museum: [fitzwilliam]
      gallery at twelve a high street: [gallery at twelve]
      great saint marys church: [great saint mary 's church, great st marys church]
      kettles yard: [kettle 's yard]
      kings college: [king 's college]
      kings hedges learner pool: [kings hedges]
      little saint marys church: [little saint mary 's church, little st marys church]
      lynne strover gallery: [lynne strover]
      milton country park: [milton]
      mumford theatre: [mumford, mumford theater]
      museum of archaelogy and anthropology: [museum of archaeology and anthropology]
      peoples portraits exhibition at girton college: [peoples portraits,
        people 's portraits exhibition at girton college]
      queens college: [queens ' college, queen 's college]
      ruskin gallery: [ruskin]
      saint barnabas press gallery: [st barnabas press gallery]
      saint catharines college: [saint catharine 's college, st catharines college]
      saint johns college: [saint john 's college, st johns college]
      scott polar museum: [scott polar]
      scudamores punting co: [scudamores punting, scudamores]
      sheeps green and lammas land park fen causeway: [sheeps green,
        sheeps green and lammas land park, sheep 's green and lammas land park fen causeway]
      soul tree nightclub: [soul tree]
      the cambridge corn exchange: [corn exchange]
      the fez club: [fez]
      vue cinema: [vue]
      wandlebury country park: [wandlebury]
      whipple museum of the history of science: [whipple museum, whipple]
      williams art and antiques: [williams art]
  attraction.type:
    values: [architecture, boat, cinema, college, concerthall, entertainment, multiple sports,
      museum, night club, park, swimming pool, theatre]
    synonyms:
      architecture: [architectural]
      concerthall: [concert hall, concert]
      multiple sports: [sports, multi sport]
      museum: [gallery, art gallery]
      night club: [club, nightclub]
      swimming pool: [pool, swimming, swim]

  hotel.area: *area
  hotel.name:
    values: [
      a and b guest house, acorn guest house, alexander bed and breakfast, allenbell,
      alpha-milton guest house, arbury lodge guesthouse, archway house, ashley hotel, autumn house,
      avalon, aylesbray lodge guest house, bridge guest house, cambridge belfry,
      carolina bed and breakfast, city centre north b and b, cityroomz, el shaddia guesthouse,
      express by holiday inn cambridge, finches bed and breakfast, gonville hotel, hamilton lodge,
      hobsons house, home from home, huntingdon marriott hotel, kirkwood house, lensfield hotel,
      leverton house, limehouse, lovell lodge, rosas bed and breakfast, university arms hotel,
      warkworth house, worth house]
    synonyms: &hotels
      a and b guest house: [a and b, a and b guesthouse]
      acorn guest house: [acorn, acorn guesthouse]
      alexander bed and breakfast: [alexander, alexander b and b, alexander b & b, alexander b&b]
      alpha-milton guest house: [alpha - milton guest house, alpha - milton, alpha-milton,
        alpha-milton guesthouse]
      arbury lodge guesthouse: [arbury lodge, arbury, arbury lodge guest house]
      archway house: [archway]
      ashley hotel: [ashley]
      aylesbray lodge guest house: [aylesbray lodge, aylesbray, aylesbray lodge guesthouse]
      bridge guest house: [bridge guesthouse]
      cambridge belfry: [belfry, cambridge belfry hotel]
      carolina bed and breakfast: [carolina, carolina b and b, carolina b & b, carolina b&b]
      city centre north b and b: [city centre north, city centre north bed and breakfast,
        city centre north b & b, city centre north b&b]
      el shaddia guesthouse: [el shaddai]
      express by holiday inn cambridge: [express by holiday inn, holiday inn, holiday inn express]
      finches bed and breakfast: [finches, finches b and b, finches b & b, finches b&b]
      gonville hotel: [gonville]
      hamilton lodge: [hamilton]
      hobsons house: [hobsons]
      huntingdon marriott hotel: [marriott, huntingdon, huntingdon marriott]
      kirkwood house: [kirkwood]
      lensfield hotel: [lensfield]
      leverton house: [leverton]
      lovell lodge: [lovell]
      rosas bed and breakfast: [rosas, rosa 's bed and breakfast, rosas b and b, rosas b & b,
        rosas b&b]
      university arms hotel: [university arms]
      warkworth house: [warkworth]
  hotel.type:
    values: [guesthouse, hotel]
    synonyms: {guesthouse: [guest house]}
  hotel.pricerange: &price
    values: [cheap, expensive, moderate]
    synonyms:
      cheap: [low - cost, low - priced]
      expensive: [high - end, high - priced]
      moderate: [mid - range, mid - priced]
    called: [price, price range]
  hotel.stars:
    range: [0, 5]
    phrases: ["$value - star[s]", "(rated|rating of|star of) [a] $value"]
  hotel.internet: [yes, no]
  hotel.parking: [yes, no]
  hotel.day: &day
    values: [monday, tuesday, wednesday, thursday, friday, saturday, sunday]
    synonyms: {tuesday: [tues], wednesday: [weds], thursday: [thurs]}
  hotel.people: &people
    range: [1, 20]
    called: [group of people, number of people, amount of people, group, party]
  hotel.stay:
    range: [1, 14]
    phrases: ["$value [-] (night[s]|day[s])"]

  restaurant.area: *area
  restaurant.name:
    values: [
      ali baba, anatolia, ask, backstreet bistro, bangkok city, bedouin, bloomsbury restaurant,
      cafe uno, cambridge chop house, cambridge lodge restaurant, charlie chan,
      chiquito restaurant bar, city stop restaurant, clowns cafe, cocum, copper kettle, cote, cotto,
      cow pizza kitchen and bar, curry garden, curry king, curry prince, curry queen,
      da vinci pizzeria, darrys cookhouse and wine shop, de luca cucina and bar, dojo noodle bar,
      don pasquale pizzeria, efes restaurant, eraina, fitzbillies restaurant, frankie and bennys,
      galleria, golden curry, golden house, golden wok, good luck, gourmet burger kitchen, graffiti,
      grafton hotel restaurant, hakka, hk fusion, hotel du vin and bistro, india house,
      j restaurant, jinling noodle bar, kohinoor, kymmoy, la margherita, la mimosa, la raza,
      la tasca, lan hong house, little seoul, loch fyne, mahal of cambridge,
      maharajah tandoori restaurant, meghna, meze bar, michaelhouse cafe,
      midsummer house restaurant, nandos, nandos city centre, nirala, panahar, peking restaurant,
      pipasha restaurant, pizza express, pizza express fen ditton, pizza hut cherry hinton,
      pizza hut city centre, pizza hut fenditton, prezzo, rajmahal, restaurant alimentum,
      restaurant one seven, restaurant two two, rice boat, rice house,
      river bar steakhouse and grill, riverside brasserie, royal spice, royal standard,
      saffron brasserie, saigon city, saint johns chop house, sala thong, sesame restaurant and bar,
      shanghai family restaurant, shiraz, sitar tandoori,
      stazione restaurant and coffee bar, taj tandoori, tandoori palace, tang chinese, thanh binh,
      the gandhi, the gardenia, the hotpot, the lucky star, the missing sock, the oak bistro,
      the slug and lettuce, the varsity restaurant, travellers rest, ugly duckling, wagamama,
      yippee noodle bar, yu garden, zizzi cambridge]
    synonyms: &restaurants
      ask: [ask restaurant]
      bloomsbury restaurant: [bloomsbury]
      cafe uno: [caffe uno]
      chiquito restaurant bar: [chiquito]
      cow pizza kitchen and bar: [cow pizza kitchen]
      da vinci pizzeria: [da vinci]
      darrys cookhouse and wine shop: [darrys cookhouse, darrys]
      de luca cucina and bar: [de luca]
      dojo noodle bar: [dojo]
      don pasquale pizzeria: [don pasquale]
      efes restaurant: [efes]
      fitzbillies restaurant: [fitzbillies]
      good luck: [good luck chinese food takeaway]
      grafton hotel restaurant: [grafton hotel]
      jinling noodle bar: [jinling]
      maharajah tandoori restaurant: [maharajah]
      michaelhouse cafe: [michaelhouse]
      midsummer house restaurant: [midsummer house]
      pipasha restaurant: [pipasha]
      pizza hut fenditton: [pizza hut fen ditton]
      restaurant alimentum: [alimentum]
      river bar steakhouse and grill: [river bar steakhouse]
      saint johns chop house: [st johns chop house]
      shiraz: [shiraz restaurant]
      stazione restaurant and coffee bar: [stazione]
      yippee noodle bar: [yippee]
      zizzi cambridge: [zizzi]
  restaurant.food:
    values: [
      afghan, african, afternoon tea, asian oriental, australasian, australian, austrian, barbeque,
      basque, belgian, brazilian, british, canapes, cantonese, caribbean, catalan, chinese,
      christmas, corsica, crossover, cuban, danish, eastern european, eritrean, european, french,
      fusion, gastropub, german, greek, halal, hungarian, indian, indonesian, international, irish,
      italian, jamaican, japanese, korean, kosher, latin american, lebanese, light bites, malaysian,
      mediterranean, mexican, middle eastern, modern american, modern eclectic, modern european,
      modern global, molecular gastronomy, moroccan, new zealand, north african, north american,
      north indian, northern european, panasian, persian, polish, polynesian, portugese, romanian,
      russian, scandinavian, scottish, seafood, singaporean, south african, south indian, spanish,
      sri lankan, steakhouse, swedish, swiss, thai, the americas, traditional, turkish, tuscan,
      unusual, vegetarian, venetian, vietnamese, welsh, world]
    synonyms:
      asian oriental: [asian]
      british: [english]
      north american: [american]
      portugese: [portuguese]
  restaurant.pricerange: *price
  restaurant.day: *day
  restaurant.people: *people
  restaurant.time: {type: time}

  taxi.departure: &place
    values: [
      a and b guest house, abbey pool and astroturf pitch, acorn guest house, adc theatre,
      alexander bed and breakfast, ali baba, all saints church, allenbell, alpha-milton guest house,
      anatolia, arbury lodge guesthouse, archway house, ashley hotel, ask, autumn house, avalon,
      aylesbray lodge guest house, backstreet bistro, ballare, bangkok city, bedouin,
      bloomsbury restaurant, bridge guest house, broughton house gallery, byard art,
      cafe jello gallery, cafe uno, camboats, cambridge and county folk museum,
      cambridge arts theatre, cambridge artworks, cambridge belfry,
      cambridge book and print gallery, cambridge chop house, cambridge contemporary art,
      cambridge lodge restaurant, cambridge museum of technology, cambridge punter,
      cambridge university botanic gardens, carolina bed and breakfast, castle galleries,
      charlie chan, cherry hinton hall and grounds, cherry hinton village centre,
      cherry hinton water play, chiquito restaurant bar, christ college, churchills college,
      cineworld cinema, city centre north b and b, city stop restaurant, cityroomz, clare college,
      clare hall, clowns cafe, club salsa, cocum, copper kettle, corpus christi, cote, cotto,
      cow pizza kitchen and bar, curry garden, curry king, curry prince, curry queen,
      da vinci pizzeria, darrys cookhouse and wine shop, de luca cucina and bar, dojo noodle bar,
      don pasquale pizzeria, downing college, efes restaurant, el shaddia guesthouse,
      emmanuel college, eraina, express by holiday inn cambridge, finches bed and breakfast,
      fitzbillies restaurant, fitzwilliam museum, frankie and bennys, funky fun house, galleria,
      gallery at twelve a high street, golden curry, golden house, golden wok,
      gonville and caius college, gonville hotel, good luck, gourmet burger kitchen, graffiti,
      grafton hotel restaurant, great saint marys church, hakka, hamilton lodge, hk fusion,
      hobsons house, holy trinity church, home from home, hotel du vin and bistro, hughes hall,
      huntingdon marriott hotel, india house, j restaurant, jesus college, jesus green outdoor pool,
      jinling noodle bar, kambar, kettles yard, kings college, kings hedges learner pool,
      kirkwood house, kohinoor, kymmoy, la margherita, la mimosa, la raza, la tasca, lan hong house,
      lensfield hotel, leverton house, limehouse, little saint marys church, little seoul,
      loch fyne, lovell lodge, lynne strover gallery, magdalene college, mahal of cambridge,
      maharajah tandoori restaurant, meghna, meze bar, michaelhouse cafe,
      midsummer house restaurant, milton country park, mumford theatre,
      museum of archaelogy and anthropology, museum of classical archaeology, nandos,
      nandos city centre, nirala, nusha, old schools, panahar, parkside pools, peking restaurant,
      pembroke college, peoples portraits exhibition at girton college, pipasha restaurant,
      pizza express, pizza express fen ditton, pizza hut cherry hinton, pizza hut city centre,
      pizza hut fenditton, prezzo, primavera, queens college, rajmahal, regency gallery,
      restaurant alimentum, restaurant one seven, restaurant two two, rice boat, rice house,
      river bar steakhouse and grill, riverboat georgina, riverside brasserie,
      rosas bed and breakfast, royal spice, royal standard, ruskin gallery, saffron brasserie,
      saigon city, saint barnabas press gallery, saint catharines college, saint johns chop house,
      saint johns college, sala thong, scott polar museum, scudamores punting co,
      sesame restaurant and bar, shanghai family restaurant,
      sheeps green and lammas land park fen causeway, shiraz, sidney sussex college, sitar tandoori,
      soul tree nightclub, stazione restaurant and coffee bar, taj tandoori, tandoori palace,
      tang chinese, tenpin, thanh binh, the cambridge corn exchange, the fez club, the gandhi,
      the gardenia, the hotpot, the junction, the lucky star, the man on the moon, the missing sock,
      the oak bistro, the place, the slug and lettuce, the varsity restaurant, travellers rest,
      trinity college, ugly duckling, university arms hotel, vue cinema, wagamama,
      wandlebury country park, warkworth house, whale of a time,
      whipple museum of the history of science, williams art and antiques, worth house,
      yippee noodle bar, yu garden, zizzi cambridge, birmingham new street train station,
      bishops stortford train station, broxbourne train station, cambridge train station,
      ely train station, kings lynn train station, leicester train station,
      london kings cross train station, london liverpool street train station,
      norwich train station, peterborough train station, stansted airport train station,
      stevenage train station]
    synonyms:
      <<: [*attractions, *hotels, *restaurants]
  taxi.destination: *place
  taxi.leaveat: &leave
    type: time
    values: ['24:00', '24:15', '24:30', '24:45']
    called: [departure time]
  taxi.arriveby: &arrive
    type: time
    values: ['24:00', '24:15', '24:30', '24:45']
    called: [arrival time]

  train.departure: &station
    values: [
      birmingham new street, bishops stortford, broxbourne, cambridge, ely, kings lynn, leicester,
      london kings cross, london liverpool street, norwich, peterborough, stansted airport,
      stevenage]
    synonyms:
      birmingham new street: [birmingham]
      london kings cross: [kings cross, london]
      london liverpool street: [liverpool street, london liverpool]
      stansted airport: [stansted, airport]
  train.destination: *station
  train.leaveat: *leave
  train.arriveby: *arrive
  train.day: *day
  train.people:
    <<: *people
    phrases: ["$value [train] (ticket[s]|seat[s])"]
