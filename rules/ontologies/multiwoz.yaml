# The 30 slots of the five main domains of MultiWOZ 2.1 (Budzianowski et al., 2018; Eric et al., 2020).
# All are open. The aliases are the names that the corpus's acts, and ConvLab's unified format, use
# for the slots of its states.
#
# The values and synonyms under `slots` come from the corpus's validation split, misspelt labels
# included. `benchmarks/multi_domain.py --write` writes that part.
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
    attraction.fee: [attraction.entrance fee]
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

slots:
  attraction.area:
    description: the part of town
    open: true
    values: [centre, east, north, south, west]
    synonyms:
      centre: [center, centre area, centre cambridge, centre of cambridge, centre of town, city centre,
        in the centre, the center, the centre, the centre area, the centre of the city, the centre part
          of town, town centre, towns centre]
      dontcare: [don't care, do n't care, dont care, do nt care]
      east: [east cambridge, east part of town, east side, east side of town, the east side of town]
      north: [north part of town, north side, north side of town]
      south: [south of cambridge, south part of town, south side, the south area]
      west: [the west, the west side, west area, west of town, west side, west side of town]
  attraction.name:
    description: the name of the attraction
    open: true
    values: [abbey pool and astroturf pitch, adc theatre, all saints church, ballare, broughton house
        gallery, byard art, cafe jello gallery, camboats, cambride and country folk museum, cambridge
        and county folk museum, cambridge arts theatre, cambridge artworks, cambridge contemporary art,
      cambridge corn exchange, cambridge museum of technology, cambridge punter, cambridge university
        botanic gardens, castle galleries, cherry hinton hall and grounds, cherry hinton village centre,
      cherry hinton water park, cherry hinton water play, christ college, churchills college, cineworld
        cinema, clare college, clare hall, club salsa, corpus christi, downing college, emmanuel college,
      fitzwilliam museum, funky fun house, gallery at twelve a high street, great saint marys church,
      holy trinity church, hughes hall, jesus college, jesus green outdoor pool, kambar, kettles yard,
      kings college, kings hedges learner pool, little saint marys church, lynne strover gallery, magdalene
        college, mumford theatre, museum of archaelogy and anthropology, museum of classical archaeology,
      old schools, parkside pools, pembroke college, peoples portraits exhibition at girton college, primavera,
      queens college, regency gallery, riverboat georgina, ruskin gallery, saint barnabas press gallery,
      saint catharines college, scott polar, scott polar museum, scudamores punting co, sheeps green and
        lammas land park fen causeway, soul tree nightclub, tenpin, the cambridge corn exchange, the junction,
      the place, trinity college, vue cinema, wandlebury country park, whale of a time, whipple museum
        of the history of science, williams art and antiques]
    synonyms:
      abbey pool and astroturf pitch: [the abbey pool and astroturf pitch]
      adc theatre: [the adc theatre]
      all saints church: [all saint 's church, all saints, all saints church at the centre, the all saints
          church]
      ballare: [the ballare]
      broughton house gallery: [the broughton house gallery]
      byard art: [byard art museum, the byard art]
      cafe jello gallery: [the cafe jello gallery]
      camboats: [the camboats]
      cambride and country folk museum: [the cambride and country folk museum, the cambridge and county
          folk museum]
      cambridge and county folk museum: [cambridge and country folk museum]
      cambridge arts theatre: [the cambridge arts theatre]
      cambridge artworks: [the cambridge artworks, the cambridge artworks museum]
      cambridge contemporary art: [the cambridge contemporary art]
      cambridge museum of technology: [the cambridge museum of technolog, the cambridge museum of technology]
      cambridge punter: [the cambridge punter]
      cambridge university botanic gardens: [the cambridge university botanic gardens]
      castle galleries: [the castle galleries]
      cherry hinton hall and grounds: [the cherry hinton hall and grounds]
      cherry hinton village centre: [the cherry hinton village centre]
      cherry hinton water park: [the cherry hinton water park]
      cherry hinton water play: [the cherry hinton water play]
      christ college: [christ 's college, the christ college]
      churchills college: [churchill college, the churchills college]
      cineworld cinema: [the cineworld cinema]
      clare college: [the clare college]
      clare hall: [the clare hall]
      club salsa: [the club salsa]
      corpus christi: [corpus christi college, the corpus christi]
      dontcare: [don't care, do n't care, dont care, do nt care]
      downing college: [the downing college]
      emmanuel college: [the emmanuel college]
      fitzwilliam museum: [the fitzwilliam museum]
      funky fun house: [funky fun house and cherry hinton hall and grounds, the funky fun house]
      gallery at twelve a high street: [the gallery at twelve a high street]
      great saint marys church: [great saint mary 's chruch, great st mary 's church, the great saint
          marys church]
      holy trinity church: [the holy trinity church]
      hughes hall: [hughes hal, the hughes hall]
      jesus college: [the jesus college]
      jesus green outdoor pool: [the jesus green outdoor pool]
      kambar: [the kambar]
      kettles yard: [kettle 's yard, the kettles yard]
      kings college: [the kings college]
      kings hedges learner pool: [the kings hedges learner pool]
      little saint marys church: [the little saint marys church]
      lynne strover gallery: [the lynne strover gallery]
      magdalene college: [the magdalene college]
      mumford theatre: [the mumford theatre]
      museum of archaelogy and anthropology: [the museum of archaelogy and anthropology]
      museum of classical archaeology: [the museum of classical archaeology]
      old schools: [the old schools]
      parkside pools: [the parkside pools]
      pembroke college: [pembroke, the pembroke college]
      peoples portraits exhibition at girton college: [people 's portraits exhibition at girton college,
        the peoples portraits exhibition at girton college]
      primavera: [the primavera]
      queens college: [queens ' college, the queens college]
      regency gallery: [the regency gallery]
      riverboat georgina: [the riverboat georgina]
      ruskin gallery: [the ruskin gallery]
      saint barnabas press gallery: [saint barnabas press gallery 's, the saint barnabas press gallery]
      saint catharines college: [saint catharine 's college, the saint catharines college]
      scott polar: [the scott polar]
      scott polar museum: [the scott polar museum]
      scudamores punting co: [the scudamores punting co]
      sheeps green and lammas land park fen causeway: [sheep 's green and lammas land park fen causeway,
        the sheeps green and lammas land park fen causeway]
      soul tree nightclub: [the soul tree nightclub]
      tenpin: [the tenpin]
      the junction: [junction]
      the place: [place]
      trinity college: [the trinity college]
      vue cinema: [the vue cinema, vue]
      wandlebury country park: [the wandlebury country park]
      whale of a time: [the whale of a time]
      whipple museum of the history of science: [the whipple, the whipple museum of history of science,
        the whipple museum of the history of science]
      williams art and antiques: [the williams art and antiques, the williams art and antiques museum]
  attraction.type:
    description: the kind of attraction
    open: true
    values: [architecture, boat, church, cinema, college, concerthall, entertainment, multiple sports,
      museum, night club, park, swimming pool, theatre]
    synonyms:
      architecture: [architectural, architecture sites]
      boat: [boats]
      church: [churches]
      college: [colleges]
      concerthall: [concert hall]
      dontcare: [don't care, do n't care, dont care, do nt care]
      entertainment: [entertainment venues]
      multiple sports: [multi - sport, sports]
      museum: [museums]
      night club: [club, nightclub, nightclubs]
      park: [parks]
      swimming pool: [swimming pools]
  hotel.area:
    description: the part of town
    open: true
    values: [centre, east, north, south, west]
    synonyms:
      centre: [center, centre area, centre cambridge, centre of cambridge, centre of town, city centre,
        in the centre, the center, the centre, the centre area, the centre of the city, the centre part
          of town, town centre, towns centre]
      dontcare: [don't care, do n't care, dont care, do nt care]
      east: [east cambridge, east part of town, east side, east side of town, the east side of town]
      north: [north part of town, north side, north side of town]
      south: [south of cambridge, south part of town, south side, the south area]
      west: [the west, the west side, west area, west of town, west side, west side of town]
  hotel.name:
    description: the name of the hotel
    open: true
    values: [a and b guest house, acorn guest house, alexander bed and breakfast, allenbell, alpha-milton
        guest house, arbury lodge guesthouse, archway house, ashley hotel, autumn house, avalon, aylesbray
        lodge guest house, bridge guest house, cambridge belfry, carolina bed and breakfast, city centre
        north b and b, cityroomz, el shaddia guesthouse, express by holiday inn cambridge, finches b and
        b, finches bed and breakfast, gonville hotel, hamilton lodge, hobsons house, home from home, huntingdon
        marriott hotel, kirkwood house, lensfield hotel, leverton house, limehouse, lovell lodge, rosas
        bed and breakfast, super 5, university arms hotel, warkworth house, wartworth, worth house]
    synonyms:
      a and b guest house: [a and b, a and b guesthouse, the a and b, the a and b guest house]
      acorn guest house: [acorn, acorn guesthouse, acorn house, the a and b guesthouse, the acorn, the
          acorn guest hous, the acorn guest house, the acorn guesthouse]
      alexander bed and breakfast: [the alexander bed & breakfast, the alexander bed and breakfast, the
          alexander bed and breakfeast]
      allenbell: [the allenbell]
      alpha-milton guest house: [alpha - milton guest house, alpha-milton, alpha-milton guesthouse, the
          alpha - milton guest house, the alpha-milton, the alpha-milton guest house, the alpha-milton
          guesthouse]
      arbury lodge guesthouse: [arbury lodge, arbury lodge guest house, the arbury lodge, the arbury lodge
          guest house, the arbury lodge guesthouse, the arbury lodge guesthouses]
      archway house: [the archway house]
      ashley hotel: [ashley, the ashely hotel, the ashley, the ashley hotel, the ashley house]
      autumn house: [the autumn house]
      avalon: [the avalon, the avalon hotel]
      aylesbray lodge guest house: [aylesbray lodge, aylesbray lodge guesthouse, the aylesbray lodge,
        the aylesbray lodge guest house, the aylesbray lodge guesthouse]
      bridge guest house: [bridge, bridge guesthouse, the bridge, the bridge guest house, the bridge guesthouse]
      cambridge belfry: [cambridge belfry hotel, the cambridge belfry]
      carolina bed and breakfast: [the carolina bed and breakfast]
      city centre north b and b: [city centre north b&b, the city centre north b and b]
      cityroomz: [cityroomz hotel, the cityroomz]
      dontcare: [don't care, do n't care, dont care, do nt care]
      el shaddia guesthouse: [el shaddia, el shaddia guest house, the el shaddia, the el shaddia guest
          house, the el shaddia guesthouse]
      express by holiday inn cambridge: [the express by holiday inn cambridge]
      finches b and b: [finches b & b, the finches b and b]
      finches bed and breakfast: [finches, the finches bed and breakfast]
      gonville hotel: [gonville, the gonville, the gonville hotel]
      hamilton lodge: [the hamilton lodge]
      hobsons house: [hobson 's house, hobson house, the hobsons house]
      home from home: [the home from home, the home from home hotel]
      huntingdon marriott hotel: [huntingdon marriott, the huntingdon marriott, the huntingdon marriott
          hotel]
      kirkwood house: [the kirkwood house]
      lensfield hotel: [lensfield, the lensfield, the lensfield hote, the lensfield hotel]
      leverton house: [the leverton house]
      limehouse: [limhouse, the limehouse]
      lovell lodge: [the lovell lodge]
      rosas bed and breakfast: [bed and breakfast, rosa 's bed and breakfast, the rosas bed and breakfast]
      super 5: [the super 5]
      university arms hotel: [the university arms, the university arms hotel, university arms]
      warkworth house: [the warkworth house]
      wartworth: [the wartworth]
      worth house: [the worth house, worth house guesthouse]
  hotel.type:
    description: hotel or guesthouse
    open: true
    values: [guesthouse, hotel]
    synonyms:
      dontcare: [don't care, do n't care, dont care, do nt care]
      guesthouse: [gueshouses, guest houses, guesthouse - type, guesthouse - type hotels, guesthouse hotels,
        guesthouses]
      hotel: [hotels]
  hotel.pricerange:
    description: the price range
    open: true
    values: [cheap, expensive, moderate]
    synonyms:
      cheap: [cheap price range]
      dontcare: [don't care, do n't care, dont care, do nt care]
      moderate: [moderate price range, moderate range, moderately]
  hotel.stars:
    description: the star rating
    open: true
    synonyms:
      dontcare: [don't care, do n't care, dont care, do nt care]
  hotel.internet:
    description: whether it has internet
    open: true
    synonyms:
      dontcare: [don't care, do n't care, dont care, do nt care]
  hotel.parking:
    description: whether it has parking
    open: true
    synonyms:
      dontcare: [don't care, do n't care, dont care, do nt care]
  hotel.day:
    description: the day of arrival
    open: true
    values: [friday, monday, saturday, sunday, thursday, tuesday, wednesday]
    synonyms:
      dontcare: [don't care, do n't care, dont care, do nt care]
      sunday: [sundays]
  hotel.people:
    description: the number of guests
    open: true
    synonyms:
      dontcare: [don't care, do n't care, dont care, do nt care]
  hotel.stay:
    description: the number of nights
    open: true
    synonyms:
      dontcare: [don't care, do n't care, dont care, do nt care]
  restaurant.area:
    description: the part of town
    open: true
    values: [centre, east, north, south, west]
    synonyms:
      centre: [center, centre area, centre cambridge, centre of cambridge, centre of town, city centre,
        in the centre, the center, the centre, the centre area, the centre of the city, the centre part
          of town, town centre, towns centre]
      dontcare: [don't care, do n't care, dont care, do nt care]
      east: [east cambridge, east part of town, east side, east side of town, the east side of town]
      north: [north part of town, north side, north side of town]
      south: [south of cambridge, south part of town, south side, the south area]
      west: [the west, the west side, west area, west of town, west side, west side of town]
  restaurant.name:
    description: the name of the restaurant
    open: true
    values: [ali baba, anatolia, ask, backstreet bistro, bangkok city, bedouin, bloomsbury restaurant,
      cafe uno, cambridge chop house, charlie chan, chiquito restaurant bar, city stop restaurant, clowns
        cafe, cocum, copper kettle, cote, cotto, curry garden, curry king, curry prince, curry queen,
      da vinci pizzeria, darrys cookhouse and wine shop, de luca cucina and bar, dojo noodle bar, don
        pasquale pizzeria, efes restaurant, eraina, fitzbillies restaurant, frankie and bennys, galleria,
      golden curry, golden house, golden wok, gourmet burger kitchen, graffiti, grafton hotel restaurant,
      hakka, hk fusion, hotel du vin and bistro, india house, j restaurant, jinling noodle bar, kymmoy,
      la margherita, la mimosa, la raza, la tasca, lan hong house, little seoul, loch fyne, maharajah
        tandoori restaurant, meghna, meze bar, michaelhouse cafe, midsummer house restaurant, nandos,
      nirala, panahar, peking restaurant, pipasha restaurant, pizza express, pizza hut cherry hinton,
      pizza hut city centre, pizza hut fenditton, prezzo, rajmahal, restaurant alimentum, restaurant one
        seven, restaurant two two, rice boat, rice house, river bar steakhouse and grill, riverside brasserie,
      royal spice, royal standard, saffron brasserie, saigon city, saint johns chop house, sala thong,
      scudamores punt, shanghai family restaurant, shiraz, sitar tandoori, slug and lettuce, stazione
        restaurant and coffee bar, taj tandoori, tandoori palace, tang chinese, thanh binh, the gandhi,
      the gardenia, the hotpot, the kohinoor, the lucky star, the missing sock, the oak bistro, the slug
        and lettuce, the varsity restaurant, travellers rest, ugly duckling, wagamama, yippee noodle bar,
      yu garden, zizzi cambridge]
    synonyms:
      ali baba: [the ali baba]
      anatolia: [the anatolia]
      ask: [the ask]
      backstreet bistro: [the backstreet bistro]
      bangkok city: [bangkok city 's, the bangkok city]
      bedouin: [bedouin restaurant, the bedouin]
      bloomsbury restaurant: [bloomsbury, the bloomsbury, the bloomsbury restaurant]
      cafe uno: [caffe uno, the cafe uno]
      cambridge chop house: [the cambridge chop house]
      charlie chan: [the charlie chan]
      chiquito restaurant bar: [the chiquito restaurant bar]
      city stop restaurant: [city stop, the city stop, the city stop restaurant]
      clowns cafe: [the clowns cafe]
      cocum: [the cocum]
      copper kettle: [the copper kettle]
      cote: [the cote]
      cotto: [the cotto]
      curry garden: [the curry garden]
      curry king: [the curry king]
      curry prince: [the curry prince]
      curry queen: [and curry queen, the curry queen]
      da vinci pizzeria: [the da vinci pizzeria]
      darrys cookhouse and wine shop: [the darrys cookhouse and wine shop]
      de luca cucina and bar: [the de luca cucina and bar]
      dojo noodle bar: [the dojo noodle bar]
      don pasquale pizzeria: [the don pasquale pizzeria]
      dontcare: [don't care, do n't care, dont care, do nt care]
      efes restaurant: [efes, the efes, the efes restaurant]
      eraina: [the eraina]
      fitzbillies restaurant: [fitzbillies, the fitzbillies, the fitzbillies restaurant]
      frankie and bennys: [the frankie and bennys]
      galleria: [the galleria]
      golden curry: [the golden curry]
      golden house: [the golden house]
      golden wok: [the golden wok]
      gourmet burger kitchen: [the gourmet burger kitchen]
      graffiti: [graffiti and travellers rest, the graffiti]
      grafton hotel restaurant: [grafton hotel, the grafton hotel, the grafton hotel restaurant]
      hakka: [the hakka]
      hk fusion: [the hk fusion]
      hotel du vin and bistro: [the hotel du vin and bistro]
      india house: [the india house]
      j restaurant: [j, the j, the j restaurant]
      jinling noodle bar: [the jinling noodle bar]
      kymmoy: [the kymmoy]
      la margherita: [the la margherita]
      la mimosa: [the la mimosa]
      la raza: [the la raza]
      la tasca: [the la tasca]
      lan hong house: [the lan hong house, the lang hong house]
      little seoul: [the little seoul]
      loch fyne: [the loch fyne]
      maharajah tandoori restaurant: [maharajah tandoori, the maharajah tandoori, the maharajah tandoori
          restaurant]
      meghna: [the meghna]
      meze bar: [meze bar restaurant, the meze bar]
      michaelhouse cafe: [the michaelhouse cafe]
      midsummer house restaurant: [midsummer house, the midsummer house, the midsummer house restaurant]
      nandos: [nandos city centre, the nandos]
      nirala: [the nirala]
      panahar: [the panahar]
      peking restaurant: [peking, the peking, the peking restaurant]
      pipasha restaurant: [pipasha, the pipasha, the pipasha restaurant]
      pizza express: [pizza express and pizza express fen ditton, the pizza express]
      pizza hut cherry hinton: [the pizza hut cherry hinton]
      pizza hut city centre: [the pizza hut city centre]
      pizza hut fenditton: [pizza hut fen ditton, the pizza hut fenditton]
      prezzo: [the prezzo]
      rajmahal: [the rajmahal]
      restaurant alimentum: [pizza hut cherry hinton and restaurant alimentum, the restaurant alimentum]
      restaurant one seven: [the restaurant one seven]
      restaurant two two: [restauranr two two, the restaurant two two]
      rice boat: [the rice boat]
      rice house: [the rice house]
      river bar steakhouse and grill: [the river bar steakhouse and grill]
      riverside brasserie: [and riverside brasserie, riverside, the riverside brasserie]
      royal spice: [the royal spice]
      royal standard: [the royal standard]
      saffron brasserie: [the saffron brasserie]
      saigon city: [the saigon city]
      saint johns chop house: [saint john 's chop house, the saint johns chop house]
      sala thong: [the sala thong]
      scudamores punt: [the scudamores punt]
      shanghai family restaurant: [shanghai family, the shanghai family, the shanghai family restaurant,
        the shanghi family restaurant]
      shiraz: [shiraz restaurant, the shiraz]
      sitar tandoori: [the sitar tandoori]
      slug and lettuce: [backstreet bistro and the slug and lettuce]
      stazione restaurant and coffee bar: [the stazione restaurant and coffee bar]
      taj tandoori: [the taj tandoori]
      tandoori palace: [the tandoori palace]
      tang chinese: [the tang chinese]
      thanh binh: [the thanh binh]
      the gandhi: [gandhi]
      the gardenia: [gardenia]
      the hotpot: [hotpot]
      the kohinoor: [kohinoor]
      the lucky star: [lucky star]
      the missing sock: [missing sock]
      the oak bistro: [oak bistro]
      the slug and lettuce: [the slug and lettuce is a gastropub]
      the varsity restaurant: [the varsity, varsity, varsity restaurant]
      travellers rest: [the travellers rest]
      ugly duckling: [the ugly duckling]
      wagamama: [the wagamama]
      yippee noodle bar: [the yippee noodle bar, yippee]
      yu garden: [the yu garden]
      zizzi cambridge: [the zizzi cambridge]
  restaurant.food:
    description: the kind of food
    open: true
    values: [afghan, african, afternoon tea, asian, asian oriental, australian, barbeque, belgian, british,
      cantonese, caribbean, catalan, chinese, christmas, corsica, crossover, eastern european, eritrean,
      european, french, fusion, gastropub, german, greek, halal, hungarian, indian, indonesian, international,
      italian, jamaican, japanese, korean, kosher, latin american, lebanese, light bites, malaysian, mediterranean,
      mexican, modern american, modern eclectic, modern english, modern european, modern global, molecular
        gastronomy, moroccan, new zealand, north african, north american, north indian, northern european,
      panasian, persian, polish, polynesian, portugese, russian, scandinavian, scottish, seafood, singaporean,
      south indian, spanish, steakhouse, swedish, thai, the americas, traditional, turkish, tuscan, unusual,
      vegetarian, venetian, vietnamese, welsh, world]
    synonyms:
      dontcare: [don't care, do n't care, dont care, do nt care]
      european: [a european]
      gastropub: [gastropubs]
      modern european: [moderan european]
      portugese: [portuguese]
      steakhouse: [steakhouses]
  restaurant.pricerange:
    description: the price range
    open: true
    values: [cheap, expensive, moderate]
    synonyms:
      cheap: [cheap price range]
      dontcare: [don't care, do n't care, dont care, do nt care]
      moderate: [moderate price range, moderate range, moderately]
  restaurant.day:
    description: the day of the booking
    open: true
    values: [friday, monday, saturday, sunday, thursday, tuesday, wednesday]
    synonyms:
      dontcare: [don't care, do n't care, dont care, do nt care]
      sunday: [sundays]
  restaurant.people:
    description: the number of diners
    open: true
    synonyms:
      dontcare: [don't care, do n't care, dont care, do nt care]
  restaurant.time:
    description: the time of the booking
    open: true
    synonyms:
      dontcare: [don't care, do n't care, dont care, do nt care]
  taxi.departure:
    description: the place to leave from
    open: true
    values: [a and b guest house, abbey pool and astroturf pitch, acorn guest house, adc theatre, alexander
        bed and breakfast, ali baba, all saints church, allenbell, alpha-milton guest house, anatolia,
      arbury lodge guesthouse, archway house, ashley hotel, ask, autumn house, avalon, aylesbray lodge
        guest house, backstreet bistro, ballare, bangkok city, bedouin, bishops stortford train station,
      bloomsbury restaurant, bridge guest house, broughton house gallery, byard art, cafe jello gallery,
      cafe uno, camboats, cambride and country folk museum, cambridge and county folk museum, cambridge
        arts theatre, cambridge artworks, cambridge belfry, cambridge chop house, cambridge contemporary
        art, cambridge corn exchange, cambridge museum of technology, cambridge punter, cambridge university
        botanic gardens, carolina bed and breakfast, castle galleries, charlie chan, cherry hinton hall
        and grounds, cherry hinton village centre, cherry hinton water park, cherry hinton water play,
      chiquito restaurant bar, christ college, churchills college, cineworld cinema, city centre north
        b and b, city stop restaurant, cityroomz, clare college, clare hall, clowns cafe, club salsa,
      cocum, copper kettle, corpus christi, cote, cotto, cow pizza kitchen and bar, curry garden, curry
        king, curry prince, curry queen, da vinci pizzeria, darrys cookhouse and wine shop, de luca cucina
        and bar, dojo noodle bar, don pasquale pizzeria, downing college, efes restaurant, el shaddia
        guesthouse, ely train station, emmanuel college, eraina, express by holiday inn cambridge, finches
        b and b, finches bed and breakfast, fitzbillies restaurant, fitzwilliam museum, frankie and bennys,
      funky fun house, galleria, gallery at twelve a high street, golden curry, golden house, golden wok,
      gonville hotel, good luck, gourmet burger kitchen, graffiti, grafton hotel restaurant, great saint
        marys church, hakka, hamilton lodge, hk fusion, hobsons house, holy trinity church, home, home
        from home, hotel du vin and bistro, hughes hall, huntingdon marriott hotel, india house, j restaurant,
      jesus college, jesus green outdoor pool, jinling noodle bar, kambar, kettles yard, kings college,
      kings hedges learner pool, kirkwood house, kohinoor, kymmoy, la margherita, la mimosa, la raza,
      la tasca, lan hong house, lensfield hotel, leverton house, limehouse, little saint marys church,
      little seoul, loch fyne, lovell lodge, lynne strover gallery, magdalene college, maharajah tandoori
        restaurant, meghna, meze bar, michaelhouse cafe, midsummer house restaurant, milton country park,
      mumford theatre, museum of archaelogy and anthropology, museum of classical archaeology, nandos,
      nandos city centre, nirala, nusha, old schools, panahar, parkside pools, peking restaurant, pembroke
        college, peoples portraits exhibition at girton college, pipasha restaurant, pizza express, pizza
        hut cherry hinton, pizza hut city centre, pizza hut fenditton, prezzo, primavera, queens college,
      rajmahal, regency gallery, restaurant alimentum, restaurant one seven, restaurant two two, rice
        boat, rice house, river bar steakhouse and grill, riverboat georgina, riverside brasserie, rosas
        bed and breakfast, royal spice, royal standard, ruskin gallery, saffron brasserie, saigon city,
      saint barnabas press gallery, saint catharines college, saint johns chop house, saint johns college,
      sala thong, scott polar, scott polar museum, scudamores punt, scudamores punting co, sesame restaurant
        and bar, shanghai family restaurant, sheeps green and lammas land park fen causeway, shiraz, sidney
        sussex college, sitar tandoori, slug and lettuce, soul tree nightclub, stazione restaurant and
        coffee bar, stevenage train station, super 5, taj tandoori, tandoori palace, tang chinese, tenpin,
      thanh binh, the cambridge corn exchange, the cambridge shop, the fez club, the gandhi, the gardenia,
      the hotpot, the junction, the lucky star, the missing sock, the oak bistro, the place, the river
        bar steakhouse and grill, the slug and lettuce, the varsity restaurant, travellers rest, trinity
        college, ugly duckling, university arms hotel, vue cinema, wagamama, wandlebury country park,
      warkworth house, wartworth, whale of a time, whipple museum of the history of science, williams
        art and antiques, worth house, yippee noodle bar, yu garden, zizzi cambridge]
    synonyms:
      a and b guest house: [the a and b guest house]
      acorn guest house: [acorn, acorn guesthouse, acorn house, the a and b guesthouse, the acorn guest
          hous, the acorn guest house, the acorn guesthouse]
      alexander bed and breakfast: [the alexander bed & breakfast, the alexander bed and breakfast, the
          alexander bed and breakfeast]
      ali baba: [the ali baba]
      all saints church: [all saint 's church, all saints, all saints church at the centre, church, the
          all saints church]
      allenbell: [the allenbell]
      alpha-milton guest house: [alpha - milton guest house, the alpha - milton guest house]
      arbury lodge guesthouse: [the arbury lodge guesthouse, the arbury lodge guesthouses]
      ashley hotel: [ashley, the ashely hotel, the ashley hotel, the ashley house]
      autumn house: [the autumn house]
      avalon: [the avalon, the avalon hotel]
      backstreet bistro: [the backstreet bistro]
      ballare: [the ballare]
      bangkok city: [bangkok city 's]
      bedouin: [bedouin restaurant, the bedouin]
      bloomsbury restaurant: [the bloomsbury restaurant]
      bridge guest house: [the bridge guest house]
      broughton house gallery: [the broughton house gallery]
      byard art: [byard art museum]
      cafe jello gallery: [the cafe jello gallery]
      cafe uno: [caffe uno]
      cambride and country folk museum: [the cambridge and county folk museum]
      cambridge and county folk museum: [cambridge and country folk museum]
      cambridge artworks: [the cambridge artworks, the cambridge artworks museum]
      cambridge belfry: [cambridge belfry hotel, the cambridge belfry]
      cambridge chop house: [the cambridge chop house]
      cambridge museum of technology: [the cambridge museum of technolog]
      cambridge punter: [the cambridge punter]
      cambridge university botanic gardens: [the cambridge university botanic gardens]
      carolina bed and breakfast: [the carolina bed and breakfast]
      castle galleries: [the castle galleries]
      cherry hinton hall and grounds: [the cherry hinton hall and grounds]
      cherry hinton village centre: [the cherry hinton village centre]
      chiquito restaurant bar: [the chiquito restaurant bar]
      christ college: [christ 's college]
      churchills college: [churchill college]
      city centre north b and b: [city centre north b&b, the city centre north b and b]
      cityroomz: [cityroomz hotel]
      cocum: [the cocum]
      copper kettle: [the copper kettle]
      corpus christi: [corpus christi college]
      curry garden: [the curry garden]
      curry prince: [the curry prince]
      curry queen: [and curry queen]
      da vinci pizzeria: [da vinci pizza]
      de luca cucina and bar: [the de luca cucina and bar]
      dojo noodle bar: [the dojo noodle bar]
      dontcare: [don't care, do n't care, dont care, do nt care]
      express by holiday inn cambridge: [the express by holiday inn cambridge]
      finches b and b: [finches b & b]
      finches bed and breakfast: [finches]
      fitzbillies restaurant: [fitzbillies]
      fitzwilliam museum: [the fitzwilliam museum]
      funky fun house: [funky fun house and cherry hinton hall and grounds, the funky fun house]
      golden house: [the golden house]
      golden wok: [the golden wok]
      gonville hotel: [gonville, the gonville hotel]
      gourmet burger kitchen: [the gourmet burger kitchen]
      graffiti: [graffiti and travellers rest]
      grafton hotel restaurant: [the grafton hotel restaurant]
      great saint marys church: [great saint mary 's chruch, great st mary 's church]
      hamilton lodge: [the hamilton lodge]
      hobsons house: [hobson 's house, hobson house]
      holy trinity church: [the holy trinity church]
      home from home: [the home from home hotel]
      hughes hall: [hughes hal]
      huntingdon marriott hotel: [huntingdon marriott, the huntingdon marriott, the huntingdon marriott
          hotel]
      india house: [the india house]
      kettles yard: [kettle 's yard]
      kings college: [king 's college]
      kirkwood house: [the kirkwood house]
      kohinoor: [the kohinoor]
      lan hong house: [the lang hong house]
      lensfield hotel: [the lensfield hote, the lensfield hotel]
      limehouse: [limhouse]
      lovell lodge: [the lovell lodge]
      maharajah tandoori restaurant: [maharajah tandoori]
      meze bar: [meze bar restaurant]
      midsummer house restaurant: [midsummer house, the midsummer house restaurant]
      museum of classical archaeology: [the museum of classical archaeology]
      nandos city centre: [the nandos city centre]
      nirala: [the nirala]
      pembroke college: [pembroke]
      peoples portraits exhibition at girton college: [people 's portraits exhibition at girton college]
      pipasha restaurant: [pipasha]
      pizza express: [pizza express and pizza express fen ditton]
      pizza hut fenditton: [pizza hut fen ditton]
      queens college: [queens ' college]
      regency gallery: [the regency gallery]
      restaurant alimentum: [pizza hut cherry hinton and restaurant alimentum]
      restaurant two two: [restauranr two two]
      rice house: [the rice house]
      riverside brasserie: [and riverside brasserie, riverside, the riverside brasserie]
      rosas bed and breakfast: [bed and breakfast, rosa 's bed and breakfast]
      royal standard: [the royal standard]
      ruskin gallery: [the ruskin gallery]
      saint barnabas press gallery: [saint barnabas press gallery 's]
      saint catharines college: [saint catharine 's college]
      saint johns chop house: [saint john 's chop house]
      scott polar: [the scott polar]
      scudamores punting co: [scudamore 's punting co.]
      shanghai family restaurant: [the shanghi family restaurant]
      sheeps green and lammas land park fen causeway: [sheep 's green and lammas land park fen causeway]
      shiraz: [shiraz restaurant]
      slug and lettuce: [backstreet bistro and the slug and lettuce]
      stazione restaurant and coffee bar: [the stazione restaurant and coffee bar]
      the gandhi: [gandhi]
      the gardenia: [gardenia]
      the lucky star: [lucky star]
      the missing sock: [missing sock]
      the slug and lettuce: [the slug and lettuce is a gastropub]
      the varsity restaurant: [varsity restaurant]
      ugly duckling: [the ugly duckling]
      university arms hotel: [hotel, the university arms hotel, university arms]
      vue cinema: [the vue cinema, vue]
      wandlebury country park: [the wandlebury country park]
      warkworth house: [the warkworth house]
      whipple museum of the history of science: [the museum, the whipple, the whipple museum of history
          of science]
      williams art and antiques: [the williams art and antiques museum]
      worth house: [worth house guesthouse]
      yippee noodle bar: [yippee]
  taxi.destination:
    description: the place to go to
    open: true
    values: [a and b guest house, abbey pool and astroturf pitch, acorn guest house, adc theatre, alexander
        bed and breakfast, ali baba, all saints church, allenbell, alpha-milton guest house, anatolia,
      arbury lodge guesthouse, archway house, ashley hotel, ask, autumn house, avalon, aylesbray lodge
        guest house, backstreet bistro, ballare, bangkok city, bedouin, bishops stortford train station,
      bloomsbury restaurant, bridge guest house, broughton house gallery, byard art, cafe jello gallery,
      cafe uno, camboats, cambride and country folk museum, cambridge and county folk museum, cambridge
        arts theatre, cambridge artworks, cambridge belfry, cambridge chop house, cambridge contemporary
        art, cambridge corn exchange, cambridge museum of technology, cambridge punter, cambridge university
        botanic gardens, carolina bed and breakfast, castle galleries, charlie chan, cherry hinton hall
        and grounds, cherry hinton village centre, cherry hinton water park, cherry hinton water play,
      chiquito restaurant bar, christ college, churchills college, cineworld cinema, city centre north
        b and b, city stop restaurant, cityroomz, clare college, clare hall, clowns cafe, club salsa,
      cocum, copper kettle, corpus christi, cote, cotto, cow pizza kitchen and bar, curry garden, curry
        king, curry prince, curry queen, da vinci pizzeria, darrys cookhouse and wine shop, de luca cucina
        and bar, dojo noodle bar, don pasquale pizzeria, downing college, efes restaurant, el shaddia
        guesthouse, ely train station, emmanuel college, eraina, express by holiday inn cambridge, finches
        b and b, finches bed and breakfast, fitzbillies restaurant, fitzwilliam museum, frankie and bennys,
      funky fun house, galleria, gallery at twelve a high street, golden curry, golden house, golden wok,
      gonville hotel, good luck, gourmet burger kitchen, graffiti, grafton hotel restaurant, great saint
        marys church, hakka, hamilton lodge, hk fusion, hobsons house, holy trinity church, home, home
        from home, hotel du vin and bistro, hughes hall, huntingdon marriott hotel, india house, j restaurant,
      jesus college, jesus green outdoor pool, jinling noodle bar, kambar, kettles yard, kings college,
      kings hedges learner pool, kirkwood house, kohinoor, kymmoy, la margherita, la mimosa, la raza,
      la tasca, lan hong house, lensfield hotel, leverton house, limehouse, little saint marys church,
      little seoul, loch fyne, lovell lodge, lynne strover gallery, magdalene college, maharajah tandoori
        restaurant, meghna, meze bar, michaelhouse cafe, midsummer house restaurant, milton country park,
      mumford theatre, museum of archaelogy and anthropology, museum of classical archaeology, nandos,
      nandos city centre, nirala, nusha, old schools, panahar, parkside pools, peking restaurant, pembroke
        college, peoples portraits exhibition at girton college, pipasha restaurant, pizza express, pizza
        hut cherry hinton, pizza hut city centre, pizza hut fenditton, prezzo, primavera, queens college,
      rajmahal, regency gallery, restaurant alimentum, restaurant one seven, restaurant two two, rice
        boat, rice house, river bar steakhouse and grill, riverboat georgina, riverside brasserie, rosas
        bed and breakfast, royal spice, royal standard, ruskin gallery, saffron brasserie, saigon city,
      saint barnabas press gallery, saint catharines college, saint johns chop house, saint johns college,
      sala thong, scott polar, scott polar museum, scudamores punt, scudamores punting co, sesame restaurant
        and bar, shanghai family restaurant, sheeps green and lammas land park fen causeway, shiraz, sidney
        sussex college, sitar tandoori, slug and lettuce, soul tree nightclub, stazione restaurant and
        coffee bar, stevenage train station, super 5, taj tandoori, tandoori palace, tang chinese, tenpin,
      thanh binh, the cambridge corn exchange, the cambridge shop, the fez club, the gandhi, the gardenia,
      the hotpot, the junction, the lucky star, the missing sock, the oak bistro, the place, the river
        bar steakhouse and grill, the slug and lettuce, the varsity restaurant, travellers rest, trinity
        college, ugly duckling, university arms hotel, vue cinema, wagamama, wandlebury country park,
      warkworth house, wartworth, whale of a time, whipple museum of the history of science, williams
        art and antiques, worth house, yippee noodle bar, yu garden, zizzi cambridge]
    synonyms:
      a and b guest house: [the a and b guest house]
      acorn guest house: [acorn, acorn guesthouse, acorn house, the a and b guesthouse, the acorn guest
          hous, the acorn guest house, the acorn guesthouse]
      alexander bed and breakfast: [the alexander bed & breakfast, the alexander bed and breakfast, the
          alexander bed and breakfeast]
      ali baba: [the ali baba]
      all saints church: [all saint 's church, all saints, all saints church at the centre, church, the
          all saints church]
      allenbell: [the allenbell]
      alpha-milton guest house: [alpha - milton guest house, the alpha - milton guest house]
      arbury lodge guesthouse: [the arbury lodge guesthouse, the arbury lodge guesthouses]
      ashley hotel: [ashley, the ashely hotel, the ashley hotel, the ashley house]
      autumn house: [the autumn house]
      avalon: [the avalon, the avalon hotel]
      backstreet bistro: [the backstreet bistro]
      ballare: [the ballare]
      bangkok city: [bangkok city 's]
      bedouin: [bedouin restaurant, the bedouin]
      bloomsbury restaurant: [the bloomsbury restaurant]
      bridge guest house: [the bridge guest house]
      broughton house gallery: [the broughton house gallery]
      byard art: [byard art museum]
      cafe jello gallery: [the cafe jello gallery]
      cafe uno: [caffe uno]
      cambride and country folk museum: [the cambridge and county folk museum]
      cambridge and county folk museum: [cambridge and country folk museum]
      cambridge artworks: [the cambridge artworks, the cambridge artworks museum]
      cambridge belfry: [cambridge belfry hotel, the cambridge belfry]
      cambridge chop house: [the cambridge chop house]
      cambridge museum of technology: [the cambridge museum of technolog]
      cambridge punter: [the cambridge punter]
      cambridge university botanic gardens: [the cambridge university botanic gardens]
      carolina bed and breakfast: [the carolina bed and breakfast]
      castle galleries: [the castle galleries]
      cherry hinton hall and grounds: [the cherry hinton hall and grounds]
      cherry hinton village centre: [the cherry hinton village centre]
      chiquito restaurant bar: [the chiquito restaurant bar]
      christ college: [christ 's college]
      churchills college: [churchill college]
      city centre north b and b: [city centre north b&b, the city centre north b and b]
      cityroomz: [cityroomz hotel]
      cocum: [the cocum]
      copper kettle: [the copper kettle]
      corpus christi: [corpus christi college]
      curry garden: [the curry garden]
      curry prince: [the curry prince]
      curry queen: [and curry queen]
      da vinci pizzeria: [da vinci pizza]
      de luca cucina and bar: [the de luca cucina and bar]
      dojo noodle bar: [the dojo noodle bar]
      dontcare: [don't care, do n't care, dont care, do nt care]
      express by holiday inn cambridge: [the express by holiday inn cambridge]
      finches b and b: [finches b & b]
      finches bed and breakfast: [finches]
      fitzbillies restaurant: [fitzbillies]
      fitzwilliam museum: [the fitzwilliam museum]
      funky fun house: [funky fun house and cherry hinton hall and grounds, the funky fun house]
      golden house: [the golden house]
      golden wok: [the golden wok]
      gonville hotel: [gonville, the gonville hotel]
      gourmet burger kitchen: [the gourmet burger kitchen]
      graffiti: [graffiti and travellers rest]
      grafton hotel restaurant: [the grafton hotel restaurant]
      great saint marys church: [great saint mary 's chruch, great st mary 's church]
      hamilton lodge: [the hamilton lodge]
      hobsons house: [hobson 's house, hobson house]
      holy trinity church: [the holy trinity church]
      home from home: [the home from home hotel]
      hughes hall: [hughes hal]
      huntingdon marriott hotel: [huntingdon marriott, the huntingdon marriott, the huntingdon marriott
          hotel]
      india house: [the india house]
      kettles yard: [kettle 's yard]
      kings college: [king 's college]
      kirkwood house: [the kirkwood house]
      kohinoor: [the kohinoor]
      lan hong house: [the lang hong house]
      lensfield hotel: [the lensfield hote, the lensfield hotel]
      limehouse: [limhouse]
      lovell lodge: [the lovell lodge]
      maharajah tandoori restaurant: [maharajah tandoori]
      meze bar: [meze bar restaurant]
      midsummer house restaurant: [midsummer house, the midsummer house restaurant]
      museum of classical archaeology: [the museum of classical archaeology]
      nandos city centre: [the nandos city centre]
      nirala: [the nirala]
      pembroke college: [pembroke]
      peoples portraits exhibition at girton college: [people 's portraits exhibition at girton college]
      pipasha restaurant: [pipasha]
      pizza express: [pizza express and pizza express fen ditton]
      pizza hut fenditton: [pizza hut fen ditton]
      queens college: [queens ' college]
      regency gallery: [the regency gallery]
      restaurant alimentum: [pizza hut cherry hinton and restaurant alimentum]
      restaurant two two: [restauranr two two]
      rice house: [the rice house]
      riverside brasserie: [and riverside brasserie, riverside, the riverside brasserie]
      rosas bed and breakfast: [bed and breakfast, rosa 's bed and breakfast]
      royal standard: [the royal standard]
      ruskin gallery: [the ruskin gallery]
      saint barnabas press gallery: [saint barnabas press gallery 's]
      saint catharines college: [saint catharine 's college]
      saint johns chop house: [saint john 's chop house]
      scott polar: [the scott polar]
      scudamores punting co: [scudamore 's punting co.]
      shanghai family restaurant: [the shanghi family restaurant]
      sheeps green and lammas land park fen causeway: [sheep 's green and lammas land park fen causeway]
      shiraz: [shiraz restaurant]
      slug and lettuce: [backstreet bistro and the slug and lettuce]
      stazione restaurant and coffee bar: [the stazione restaurant and coffee bar]
      the gandhi: [gandhi]
      the gardenia: [gardenia]
      the lucky star: [lucky star]
      the missing sock: [missing sock]
      the slug and lettuce: [the slug and lettuce is a gastropub]
      the varsity restaurant: [varsity restaurant]
      ugly duckling: [the ugly duckling]
      university arms hotel: [hotel, the university arms hotel, university arms]
      vue cinema: [the vue cinema, vue]
      wandlebury country park: [the wandlebury country park]
      warkworth house: [the warkworth house]
      whipple museum of the history of science: [the museum, the whipple, the whipple museum of history
          of science]
      williams art and antiques: [the williams art and antiques museum]
      worth house: [worth house guesthouse]
      yippee noodle bar: [yippee]
  taxi.leaveat:
    description: the time to leave
    open: true
    synonyms:
      dontcare: [don't care, do n't care, dont care, do nt care]
  taxi.arriveby:
    description: the time to arrive by
    open: true
    synonyms:
      dontcare: [don't care, do n't care, dont care, do nt care]
  train.departure:
    description: the station to leave from
    open: true
    values: [birmingham new street, bishops stortford, broxbourne, cambridge, ely, kings lynn, leicester,
      london kings cross, london liverpool street, norwich, peterborough, stansted airport, stevenage]
    synonyms:
      birmingham new street: [birmingham, birmingham new street station]
      bishops stortford: [bishop 's stortford, bishop stortford, bishops strotford]
      cambridge: [cambidge, cambrige]
      dontcare: [don't care, do n't care, dont care, do nt care]
      kings lynn: [king 's lynn, kingslynn]
      leicester: [leichester]
      london kings cross: [kings cross, london]
      london liverpool street: [liverpool street, london liverpoll street, london liverpool st, london
          liverpool station]
      peterborough: [petersborough]
      stansted airport: [airport, stansed airport, stansted]
  train.destination:
    description: the station to go to
    open: true
    values: [birmingham new street, bishops stortford, broxbourne, cambridge, ely, kings lynn, leicester,
      london kings cross, london liverpool street, norwich, peterborough, stansted airport, stevenage]
    synonyms:
      birmingham new street: [birmingham, birmingham new street station]
      bishops stortford: [bishop 's stortford, bishop stortford, bishops strotford]
      cambridge: [cambidge, cambrige]
      dontcare: [don't care, do n't care, dont care, do nt care]
      kings lynn: [king 's lynn, kingslynn]
      leicester: [leichester]
      london kings cross: [kings cross, london]
      london liverpool street: [liverpool street, london liverpoll street, london liverpool st, london
          liverpool station]
      peterborough: [petersborough]
      stansted airport: [airport, stansed airport, stansted]
  train.leaveat:
    description: the time to leave
    open: true
    synonyms:
      dontcare: [don't care, do n't care, dont care, do nt care]
  train.arriveby:
    description: the time to arrive by
    open: true
    synonyms:
      dontcare: [don't care, do n't care, dont care, do nt care]
  train.day:
    description: the day of travel
    open: true
    values: [friday, monday, saturday, sunday, thursday, tuesday, wednesday]
    synonyms:
      dontcare: [don't care, do n't care, dont care, do nt care]
      sunday: [sundays]
  train.people:
    description: the number of tickets
    open: true
    synonyms:
      dontcare: [don't care, do n't care, dont care, do nt care]
