//! Words that say nothing of what a request is about. All are in lower case, with spaces between them.

/// Agreeing, thanking, greeting and asking to go on, in any language. These are never searched for.
pub const SMALL_TALK: &str = "\
    ok okay okey oki kk yes yeah yep yup yea no nope nah sure alright thanks thank thx ty tysm cheers please pls \
    plz hi hello hey bye goodbye lol haha hahaha hehe hm hmm hmmm oh ah aha wow oops sorry continue proceed \
    ja jawohl nein nee danke dankeschön vielen dank bitte weiter weitermachen genau klar hallo tschüss prima \
    oui ouais non merci beaucoup accord continuez vas salut bonjour bonsoir parfait plaît stp svp entendu \
    sí si gracias muchas vale claro sigue siga continúa continua adelante hola adiós perfecto genial acuerdo \
    sim não obrigado obrigada valeu olá oi tchau beleza perfeito ótimo certo prossiga entendi entendido \
    sì grazie mille ciao prego avanti perfetto capito buongiorno bedankt dankjewel verder oké graag \
    tack takk tak nej nei okej hej hei fortsätt fortsett kiitos kyllä joo jatka dziękuję dzięki dobrze dalej \
    kontynuuj cześć děkuji díky ano pokračuj köszönöm igen mulțumesc mersi evet hayır tamam peki teşekkürler \
    teşekkür ederim sağol devam merhaba lütfen terima kasih makasih ya iya oke baik lanjut lanjutkan \
    cảm ơn vâng dạ salamat да нет ок окей спасибо большое хорошо ладно давай дальше продолжай продолжайте \
    привет пока понятно понял отлично ага пожалуйста так ні дякую добре далі продовжуй ναι όχι ευχαριστώ \
    εντάξει συνέχισε نعم شكرا شكراً جزيلا حسنا حسناً تمام طيب تابع أكمل استمر مرحبا بله ممنون مرسی باشه \
    כן תודה רבה בסדר אוקיי המשך हाँ हां जी नहीं ठीक धन्यवाद शुक्रिया अच्छा नमस्ते जारी रखें रखो";

/// Words that are small talk by themselves, but are searched for beside a subject.
pub const LIGHT_WORDS: &str = "\
    go going ahead keep carry next again more good great nice cool fine perfect awesome excellent lovely right \
    correct true exactly agreed agree understood understand see got get gotcha sounds sound looks look works \
    makes sense done try much lot lots many well morning evening afternoon night later welcome worries problem \
    appreciate appreciated helpful indeed course absolutely definitely wait stop never mind noted super \
    help helps helped worked job news amazing brilliant wonderful interesting glad hear know think guess day soon \
    gut guten morgen mach alles passt schön sehr bien très bon bonne marche allez bueno buenos buenas días \
    muy favor bom dia muito tudo bem pode continuar bene va vai goed ga door bra mycket bardzo et tiếp tục \
    доброе утро очень";

pub const ENGLISH: &str = "\
    a about after all also am an and any are aren as at be been but by can could did didn do does doesn don for \
    from had has have he her here him his how i if in into is isn it its just let ll me my not now of on or our \
    re really remind she should so some tell than that the their them then there these they this those to too \
    us ve very was wasn we were what when where which who why will with would you your";

/// The function words of other languages. A list applies only to a request in its language: "son" is a subject
/// in English.
pub const OTHER_LANGUAGES: [&str; 9] = [
    "aber als am an auch auf aus bei bin bis das dass dem den der des die dir du ein eine einem einen einer er \
     es für habe haben hast hat hatte ich ihr im in ist kann kannst mal mein meine meinem meinen meiner mich mir \
     mit nach nicht noch oder sich sie sind so um und uns unser unsere vom von wann war warum was welche welcher \
     welches wer wie wir wird wo zu zum zur",
    "ai au aux avec ça ce ces cette comment dans de des du elle en est et était il je la le les ma me mes moi mon \
     ne nos notre nous on ou où par pas pour pourquoi qu quand que quel quelle qui quoi sa se ses son sont sur \
     te tu un une vous",
    "al como cómo con cuál cual cuándo cuando de del dónde donde el él en era es esa ese eso esta está este fue \
     ha la las le lo los me mi mis nos nuestro para pero por que qué quién se son su sus te tu un una yo",
    "ao as com como da das de do dos ela ele em era essa esse está eu foi isso mas me meu minha na no nos nós \
     onde os para por qual quando que quem se seu sua tá um uma você",
    "al alla che chi ci come con cosa da dei del della di dove era gli ha hai ho il in io la le lo ma mi mia mio \
     nel per perché qual quale quando si sono su ti tu un una",
    "aan als bij dat de die dit een en er hebben heb heeft het hoe ik in is je maar met mijn naar niet om ons op \
     te van voor waar wanneer was wat we welke wie ze zijn",
    "att av de den det du en er ett för har hur hva hvad hvor jag jeg med min mitt när når och og om på som så \
     till til vad var vi är",
    "а бы был была было в вы где да для до же за и из или как какая какой когда кто ли мне мой моя мы на наш не \
     но о он она они от по почему с то ты у что это я",
    "और का कि की के को क्या कब कहाँ था थी पर मेरा मेरी में मैं यह से है हैं في من ما هل هو هي على عن أين متى كيف هذا \
     את של מה על זה אני איפה מתי שלי",
];

/// Small talk in scripts without spaces. A run of characters that is made only of these has no subject.
pub const UNSPACED_SMALL_TALK: &str = "\
    好的 好 行 可以 对 對 嗯 哦 啊 呀 啦 哈 谢谢 謝謝 多谢 感谢 非常 继续 繼續 收到 明白 知道 没问题 沒問題 没事 不错 不用 不 \
    很 太 棒 你好 再见 早上好 晚安 辛苦 了解 承知 続けて 続き 願い 大丈夫 有難う オッケー オーケー サンキュー 分かり \
    네 예 응 아니 아니요 좋아 좋습니다 감사 합니다 해요 고마워 고맙습니다 계속 해 줘 주세요 알겠 습니다 어 요 안녕 하세요 \
    ขอบคุณ มาก ครับ ค่ะ คะ นะ ใช่ ไม่ ได้ โอเค ตกลง ต่อ เลย ไป ทำ สวัสดี";

/// Function words in scripts without spaces. A run of characters is split at these.
pub const UNSPACED_FUNCTION_WORDS: &str = "\
    什么时候 为什么 怎么样 什么 什麼 怎么 怎麼 多少 哪里 哪个 我们 我們 你们 这个 那个 一下 谢谢 謝謝 \
    的 了 吗 嗎 呢 吧 是 我 你 您 请 請 私";

/// English words whose other form has another stem. A request for the one also looks for the other.
pub const IRREGULAR_FORMS: &str = "\
    begin:began break:broke bring:brought build:built buy:bought catch:caught choose:chose draw:drew drive:drove \
    eat:ate feel:felt find:found fly:flew forget:forgot give:gave go:went keep:kept leave:left lose:lost make:made \
    meet:met pay:paid run:ran say:said see:saw sell:sold send:sent speak:spoke spend:spent take:took teach:taught \
    think:thought win:won write:wrote";
