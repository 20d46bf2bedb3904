# A valid turn in each variety; model-written.
ta-native: Students எல்லாருக்கும் half fare தான், அதனால நமக்கு பெரிய problem இல்ல.
ta-roman: Students ellarukkum half fare dhaan, adhanala namakku periya problem illa.
te-native: Students అందరికీ half fare మాత్రమే, అందుకే మనకి పెద్ద problem లేదు.
te-roman: Students andariki half fare matrame, anduke manaki pedda problem ledu.
ml-native: Students എല്ലാവർക്കും half fare മതി, അതുകൊണ്ട് നമുക്ക് വലിയ problem ഇല്ല.
ml-roman: Students ellavarkkum half fare mathi, athukondu namukku valiya problem illa.
kn-native: Students ಎಲ್ಲರಿಗೂ half fare ಅಷ್ಟೇ, ಹಾಗಾಗಿ ನಮಗೆ ದೊಡ್ಡ problem ಇಲ್ಲ.
kn-roman: Students ellarigu half fare ashte, hagagi namage dodda problem illa.
tcy-native: Students ಮಾತೆರೆಗ್ಲಾ half fare ಮಾತ್ರ, ಅಂಚಾದ್ ನಂಕ್ ಮಲ್ಲ problem ಇಜ್ಜಿ.
tcy-roman: Students matheregla half fare mathra, anchad nank malla problem ijji.
hi-native: Students के लिए half fare है, इसलिए हमें कोई बड़ी problem नहीं है।
hi-roman: Students ke liye half fare hai, isliye humein koi badi problem nahi hai.
bn-native: Students দের জন্য half fare, তাই আমাদের কোনো বড় problem নেই।
bn-roman: Students der jonno half fare, tai amader kono boro problem nei.
mr-native: Students साठी half fare आहे, त्यामुळे आपल्याला काही मोठा problem नाही.
mr-roman: Students sathi half fare aahe, tyamule aaplyala kahi motha problem nahi.
gu-native: Students માટે half fare છે, એટલે આપણને કોઈ મોટો problem નથી.
gu-roman: Students mate half fare chhe, etle aapanne koi moto problem nathi.
