# Words of casual talk, which Wikipedia lacks, roughly the commonest first. A language model wrote these lists.
hi: >
  hai h ki ka ko ke se me mein nahi to bhi ho kya ye aur hi na ne tha bhai k ek aap hain kar koi kuch
  tu tum mai main hum wo toh nhi or pe par ab bahut bhot bohot bas sab raha rahe rahi rha rhe rhi kr kro karo
  karna krna karta karte krte hota hote hoga hogi hua hui gaya gya gayi gaye diya liya kiya liye apne apna apni
  mera meri mere tera teri tere mujhe muje tujhe tumhe tumhara tumhari aapka aapki aapko apko apka hume hamara
  hamare humko unko unka unki usko uska uski uske isko iska iski iske is us in un ise use yeh woh vo jo jab tab
  kab kyu kyun kyon kyuki kyunki kaise kese kaisa aisa aise esa jaise waise kaha kahan yaha waha yahi wahi kon kaun
  kisi kis kitna kitne itna itne abhi kabhi sabhi fir phir agar lekin magar sirf bhaiya yaar yr ji are arey abe
  accha acha achha acchi achi sahi galat mast bekar bakwas zabardast bilkul thoda jyada zyada bada badi bade chota
  log logo baat baate kaam naam din raat aaj aj kal saal desh ghar paisa paise dil pyar dost zindagi duniya sath
  saath pehle pahle baad tak wala wale wali the thi hu hun hoon he hy do de dena dedo le lo lena ja jao jana jata
  jayega aa aao aana aaya aya aata aayega dekh dekho dekha dekhna sun suno bol bolo bola bolte batao bata pata
  samajh samjh samjha socho soch lag laga lagta lga mil mila milega chal chalo chahiye chahte sakta sakte skte
  mat mt nahin nai ni haan han ha matlab waala sabse sabko khud sach jhoot sharam band bana banao rakh rakho
  karenge karega karke hoti hone jaye jaa gana dhanyawad shukriya badhai beta beti maa baap behen ladka ladki
  hamesha jaldi zaroor jarur shayad wajah tarah bina andar bahar upar niche pas paas har dono kam naya purana
hi native: >
  है की का को के से में नहीं तो भी हो क्या ये और ही ने था भाई एक आप हैं कर कोई कुछ तू तुम मैं हम वो पर अब बहुत बस सब
  रहा रहे रही करो करना करता करते होता होगा हुआ गया गयी दिया लिया किया लिए अपने अपना मेरा मेरी मेरे तेरा मुझे तुझे तुम्हें
  आपका आपकी आपको हमें हमारा उनको उसका इसका यह वह जो जब कब क्यों कैसे ऐसा कहाँ यहाँ कौन किसी कितना अभी कभी फिर
  अगर लेकिन सिर्फ यार जी अच्छा अच्छी सही गलत बिल्कुल थोड़ा ज्यादा बड़ा लोग बात काम दिन आज कल घर दिल प्यार साथ पहले
  बाद वाला थे थी हूँ हूं दो लो जाओ आया देखो बोलो बताओ पता लगता मिला चलो चाहिए सकता मत नही मे हाँ मतलब धन्यवाद गाना
mr: >
  aahe ahe nahi ani aani pan ka kay kaay mi tu he ha hi te to ti tar ki na la ek khup khoop mala tula tumhi
  tumhala amhi aamhi amhala apan aapan aaplya aplya aapla apla maza majha mazi majhi maze mazya majhya tuza tujha
  tuzi tuzya tujhya tumcha tumchi tumche tumchya amcha amchya tyala tila tyana tyanna tyacha tyachi tyachya
  tyanchya tyanchi tya ya hya hyala aahet ahet aahes ahes aahat ahat ahot hota hoti hote hoil honar zala jhala
  zali jhali zale jhale zalay kela keli kele kelay kara kar karto karte kartat karat karun karu karaycha karayla
  karnar pahije hava havi nako naka nay nahiye nahit nasel asel asto aste astat asa ase ashi asha asun kasa kashi
  kase kuthe kadhi kiti kon koni konala kahi kahich kashala karan mhanje mhanun mhanto mhantat mag ata aata aaj
  udya kaal ithe tithe ikde tikde punha parat fakt phakt sagle sagla sarva saglya chan chhan chaan mast bhari lay
  lai ekdam barobar khara khar kharach nakki thoda jast changla changli vait bara bar ho hoy are aga re bhau bhava
  dada tai aai baba saheb mitra lok lokana manus mulga mulgi gaav ghari divas vel paise kaam goshta prem gaana
  bagh bagha baghun baghto sang sanga sangto bol bola bolto de dya dila dili deun ghe ghya ghetla gheun ja jaa jato
  jaun gela geli gele ye yeto yete yenar yeil yeun ala aala aali aale vatat vatla vatte watat mahit mahiti kalat
  kalla samajla milel milala lagel lagla lagte raha rahila chalu chala sathi madhe madhye var kade sobat nantar
  aadhi pasun paryant mule sarkha suddha pn cha chi che chya ch tari jar jevha tevha ajun lavkar nehmi
  abhinandan shubhechha dhanyavad hardik vadhdivsachya avadla aavadla jevan jevlas zop swatah pratyek
mr native: >
  आहे नाही आणि पण का काय मी तू हे हा ही ते तो ती तर की ना एक खूप मला तुला तुम्ही तुम्हाला आम्ही आम्हाला आपण आपल्या
  आपला माझा माझी माझे माझ्या तुझा तुझी तुझ्या तुमचा तुमची तुमचे तुमच्या आमचा आमच्या त्याला तिला त्यांना त्याचा त्याची
  त्याच्या त्यांच्या त्या या ह्या आहेत आहेस आहात आहोत होता होती होते होईल होणार झाला झाली झाले झालं केला केली केले केलं
  करा करतो करते करतात करत करून करू करायचं करायला करणार करण्यासाठी पाहिजे हवा हवी नको नका नाहीत नसेल असेल असतो
  असते असतात असा असे असं अशी अशा असून कसा कशी कसे कसं कुठे कधी किती कोण कोणी काही कशाला कारण म्हणजे म्हणून
  म्हणतात मग आता आज उद्या काल इथे तिथे येथे पुन्हा परत फक्त सगळे सर्व सगळ्या छान मस्त भारी एकदम बरोबर खरं खरंच नक्की
  थोडा जास्त चांगला चांगली वाईट बरं हो अरे भाऊ दादा ताई आई बाबा साहेब मित्रा लोक लोकांना माणूस मुलगा मुलगी गाव घरी
  दिवस वेळ पैसे गोष्ट गाणं बघ बघा सांग सांगा बोला द्या दिला दिली घ्या घेतला घेऊन जातो जाऊन गेला गेली गेले येतो येते येणार
  येईल आला आली आले वाटतं वाटलं माहित माहिती कळत मिळेल मिळाला लागेल लागला चला साठी मध्ये वर कडे सोबत नंतर आधी
  पासून पर्यंत मुळे सारखा सुद्धा तरी जर जेव्हा तेव्हा अजून लवकर नेहमी अभिनंदन शुभेच्छा हार्दिक वाढदिवसाच्या आवडलं किंवा व
gu: >
  che chhe ne ane nathi pan to aa e ae hu tu tame ame aapde apde mane tane tamne amne ene ena eni enu emne maro
  mari maru mara taro tari taru tara tamaro tamari tamaru tamara amaru amara su shu kem kya kyare kyan kon koi kai
  kaik ketla ketlu kevu kevi kevo avu aavu evu jevu jem em aam have aaje kale atyare pachi pachhi pela pehla hato
  hati hatu hata hoy hase chu chhu cho chho chiye thay thai thayu thayo thase thashe kar karo kare karu karyu karvu
  karvanu karine karse joie joiye jo juo joyu jovu jova aavo aave avyo aavyo avse aavse jav jao jay jase gayo gai
  gaya gayu apo aapo ape lo levu lidhu didhu kidhu kaho kehvu bolo khabar samjay lage lagyu male malyu malse game
  gamyu rahyo rahi rahya rakho chalo chale maja majama saras saru sari saro bau bahu khub ekdam jordar sachi sachu
  khotu moto motu nanu navu thodu vadhare badha badhu biju bija ghanu ghana ahiya tya ma thi nu no ni na mate sathe
  par pase sudhi vagar etle etlu karan jyare tyare fari haju kadach nai nahi ha bhai ben bapu dikra loko manas ghare
  gaam divas vaat kaam paisa prem geet jamva aabhar abhar vah wah pote potana darek
bn: >
  ami tumi tui apni amra tomra se ora amar tomar tor apnar amader tomader oder tar or amake tomake toke apnake take
  ei oi ota eta seta ta ti ki na ar r o e er je ekta kintu tai tahole jodi keno kemon kothay kobe kokhon ke kar koto
  kono kichu keu sob shob sobai khub onek ektu aro beshi bhalo valo kharap sundor darun osadharon sotti thik ache
  achi acho achen nei noy chilo chilam hobe hoy hoye holo hoyeche hocche hoche kore koro korbo korbe korte korchi
  korcho kora koren korun korlam korechi jabo jabe jay jao jacchi gelo geche giye asbe eso ese dekh dekho dekhe
  dekhte dekhlam bolo bol bole bolte bolchi jani jano janina bujhi bujhte parbo pare pari parchi lagche laglo lage
  dao diye dite nao niye nite thako thake thakbe chai mone kotha kaj bari din aaj aj kal ekhon akhon tokhon pore age
  abar ekhane okhane theke jonno sathe songe moto kache diye mane sudhu hya ha re go to dada didi bhai bondhu meye
  chele manush gaan bhalobasha valobasi dhonnobad nijer emon erokom tao naki
en: >
  lol tho omg tbh ya yah yeah nah ah aha ha haha hahaha oh ooh uh um hmm ugh aw aww wow yay yo bruh bro dude sis
  ma mama papa ok okay kinda sorta gonna wanna gotta lemme dunno imma ain't y'all yall u ur r y k pls plz thx ty
  idk imo btw rn af smh lmao wtf cuz coz bc tha da dat dis em karma guru yoga
