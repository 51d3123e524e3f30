"""The English and Indonesian words that a command may hold and that are not data."""

import re

from bot.translation import LANGUAGES


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


ASKING = _words(
    "what what's whats how calculate compute find evaluate please can could tell give "
    "hitung hitunglah hitungkan berapa berapakah tolong mohon coba tentukan cari ditanya bagaimana"
)
"""A question or a request starts with one of these."""
IN_QUESTIONS = _words(
    "is are was did does do has have the me my our we you it for about which that this "
    "i should can would lets please good morning selamat pagi siang sore malam aku kita ada kapan "
    "apa apakah yang mana saya kami ini itu dan untuk tampilkan lihat tunjukkan"
)
"""A command has none of these."""
GREETINGS = _words("hi hello hey halo hai")
OPENING = (
    ASKING
    | GREETINGS
    | _words(
        "if given with suppose assume i we my our the so ok thanks precision recall f1 presisi "
        "jika kalau misal misalnya misalkan diketahui dik dengan dari saya aku kami soal nilai "
        "today dokumen sistem urutan daftar jawaban jawab diberikan contoh kak"
    )
)
"""As a first word, these name no new suite."""
LINKING = _words(
    "is are was were of equal equals to value count number has have there "
    "adalah ialah yaitu sebanyak sebesar berjumlah bernilai nilai nilainya nya ada sama dengan"
)
"""These may stand between a label and its number."""
THINGS = _words("document documents doc docs item items result results dokumen buah data kasus")
FILLING = (
    LINKING
    | THINGS
    | _words(
        "and the a an that which ones but while whereas in it its system with had got as well also "
        "please thanks only then dan yang sedangkan tetapi tapi sementara lalu dimana di oleh "
        "sistem hanya saja itu ini ya serta juga"
    )
)
"""At either end of a list that was written as a sentence, these are no IDs."""
DAYS = _words("yesterday kemarin")
"""As a first word, these are a date, and not a suite."""
SAVING = _words("save record log store simpan simpankan catat catatkan")
KNOWN = (
    FILLING
    | OPENING
    | SAVING
    | _words(
        "for on at later out work kindly me you this these them s all total score accuracy akurasi "
        "specificity mcc f-measure not no nonrelevant tidak ditanya sebuah suatu terdapat pada "
        "dalam untuk pencarian mesin dong"
    )
)
"""Around counts, these need no accounting for."""
NO_DESTINATION = _words(
    "me us later now reference total all saya kami sini nanti koleksi collection"
)
"""In "save it for later", the last word names no suite."""
NEGATING = _words(
    "not no non dont never without except irrelevant nonrelevant tidak tak bukan belum jangan "
    "tanpa kecuali"
)
OF_RANKINGS = _words(
    "top at rank ranks position positions relevant total all collection for curve point points "
    "interpolated interpolate interpolation draw plot make returned retrieved shown "
    "dari di ada average hitung teratas peringkat posisi ke pada relevan jumlah seluruh koleksi "
    "untuk kurva titik interpolasi "
    "terinterpolasi buat buatkan buatlah gambar gambarkan gambarlah hasil pencarian ditemukan"
)
RANGING = _words("to through sampai hingga")
WEIGHTY = NEGATING | _words(
    "minus plus times more less fewer half double twice percent thousand million hundred dozen k "
    "zero one two three four five six seven eight nine ten eleven twelve twenty share gate "
    "kurang lebih kali persen ribu rb juta ratus puluh belas "
    "nol satu dua tiga empat lima enam tujuh delapan sembilan sepuluh"
)
"""To leave one of these out could change the meaning, so a sentence that has one is not read."""
IN_DETAILS = _words("f1 f-measure accuracy akurasi specificity spesifisitas mcc")
"""Measures that a plain card leaves to Details. A sentence that names one gets those."""
HELP = (
    r"(?:what(?:'s|’s| is| are| does)|explain|define)(?: an?| the)?(?: difference between)?"
    r"|bantuan|jelaskan|pengertian|rumus"
    r"|apa(?:kah)? (?:itu|yang dimaksud(?: dengan)?|arti(?:nya)?)"
    r"|apa(?:kah)? (?:beda(?:nya)?|perbedaan)(?: antara)?"
)
"""What a request for help starts with."""
NAMES = {"english": "en", "inggris": "en", "indonesian": "id", "indonesia": "id"}
INDONESIAN = _words(
    "apa apakah berapa berapakah bagaimana gimana kenapa mengapa mana hitung hitunglah hitungkan "
    "tolong mohon coba tentukan jelaskan pengertian rumus bantuan halo hai terima makasih bahasa "
    "yang dengan untuk dari jika kalau misal misalnya misalkan diketahui ditanya adalah sebanyak "
    "tidak saya aku kami soal latihan nilai nilainya sebuah dokumen ditemukan ditampilkan terambil "
    "diambil diharapkan relevan hasil peringkat jumlah presisi akurasi ketepatan perolehan "
    "kelengkapan positif negatif palsu kueri kurva interpolasi tampilkan tunjukkan lihat riwayat "
    "histori tren grafik bandingkan terbaik hapus pantau kabar kondisi daftar bulan minggu hari "
    "selamat kapan masalah nggak gak dong saja sudah belum bisa lebih ganti terakhir sekarang "
    "catat bandingin sama kok tgl tanggal anjlok kemarin laporan ringkasan kirim simpan tiap "
    "setiap sejak sampai batalin batalkan "
    "salah yg tadi bagikan ekspor unduh kabari performa aktual prediksi jawaban sistem evaluasi "
    "turun naik buatkan kita"
)
"""A message with one of these among its own words is in Indonesian."""
_NOT_ITS_OWN_WORDS = re.compile(
    r"""["“][^"”]*["”]|\[[^]]*]|\b(?:note|text|query)\s*[=:].*|(?<==)\S+|[^\s=]+,\S+""", re.DOTALL
)
_OPTION = re.compile(r"(?<!\S)(?:language=|--language[ =])(\w+)")
_SEARCHED = 2_000


def language_of(typed: str) -> str | None:
    """What a message asks for with language=, or else is written in. None if nothing says."""
    for named in reversed(_OPTION.findall(typed[:_SEARCHED] + " " + typed[-_SEARCHED:])):
        if NAMES.get(named, named) in LANGUAGES:
            return str(NAMES.get(named, named))
    words = _NOT_ITS_OWN_WORDS.sub(" ", typed[:_SEARCHED].casefold())
    return None if INDONESIAN.isdisjoint(re.findall(r"[\w.-]*\w", words)) else "id"
