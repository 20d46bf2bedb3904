# The labels of CoLI-Dravidian and CoLI-Kanglish, as the bundled model's. Letter case does not matter.
tm: ta
tamil: ta
telugu: te
malayalam: ml
kannada: kn
tulu: tcy
english: en
tmen: mixed
en-kn: mixed
mixed: mixed
name: name
location: location
place: location
number: number
sym: symbol
other: other
