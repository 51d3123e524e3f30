"""The words of a question that evalbot knows, in English and Indonesian."""

from enum import Enum, auto

from bot.commands.periods import is_a_period
from bot.commands.typos import close_to
from bot.metrics.measures import find_measure


class Wish(Enum):
    """The earlier wins, where a sentence has words of several."""

    UNDO = auto()
    DELETE = auto()
    RENAME = auto()
    UNWATCH = auto()
    WATCH = auto()
    SHARE = auto()
    EXPORT = auto()
    LEADERBOARD = auto()
    WHY = auto()
    COMPARE = auto()
    TREND = auto()
    HISTORY = auto()
    REPORT = auto()
    HELP = auto()
    STATUS = auto()
    NEWEST = auto()
    THANKS = auto()


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


VERSUS = _words("vs vs. versus against lawan")
_WISHES = {
    Wish.UNDO: "undo revert scrap batal batalin batalkan urungkan",
    Wish.DELETE: "delete remove erase discard rid hapus hapuskan menghapus buang",
    Wish.RENAME: "rename call ganti ubah",
    Wish.UNWATCH: "stop unwatch unsubscribe mute silence berhenti hentikan matikan",
    Wish.WATCH: (
        "watch watching alert alerts alerting notify warn monitor subscribe pantau memantau awasi "
        "beritahu kabari ingatkan notifikasi"
    ),
    Wish.SHARE: "share post bagikan sebarkan",
    Wish.EXPORT: "export csv download spreadsheet excel ekspor unduh",
    Wish.LEADERBOARD: (
        "leaderboard best winner winning wins rank ranking ship deploy choose pick variants "
        "terbaik bagus unggul sebaiknya pilih varian"
    ),
    Wish.WHY: (
        "why drop dropped drops dropping fell fall falls falling broke broken break wrong happened "
        "cause caused regression regressions regress regressed worst worried worry failing down "
        "dip tank tanked degraded decline declined hurt low bad jelek terburuk kenapa mengapa "
        "turun menurun penurunan anjlok rusak penyebab terjadi regresi memburuk"
    ),
    Wish.COMPARE: (
        "compare compared comparison better worse than beat beats difference diff differ "
        "bandingkan bandingin perbandingan dibanding dibandingkan daripada beda lebih "
        + " ".join(VERSUS)
    ),
    Wish.TREND: (
        "trend trends trending trended chart graph plot draw visualize visualise progress "
        "improving improved improve improvement changed change moved moving evolved overtime "
        "lately recover recovered pulih average mean tren grafik perkembangan membaik meningkat "
        "naik "
        "berubah perubahan rata-rata"
    ),
    Wish.HISTORY: (
        "history previous earlier past log evaluations evals runs ran recorded record saved "
        "input inputted submitted added logged entries who recent riwayat histori sebelumnya "
        "evaluasi catat dicatat mencatat "
        "simpan disimpan siapa"
    ),
    Wish.REPORT: (
        "suites suite list tracking tracked everything anything any attention all summary "
        "summarize summarise overview report digest recap rundown dashboard daftar semua "
        "ringkasan rangkuman laporan rekap"
    ),
    Wish.HELP: (
        "help commands use works work means calculate calculated formula explain define meaning "
        "cara pakai menghitung bantuan rumus jelaskan maksud arti"
    ),
    Wish.STATUS: (
        "status doing going looking look ok okay fine healthy good current currently now kabar "
        "problem problems issue issues stable steady masalah aman kondisi keadaan gimana "
        "bagaimana sekarang"
    ),
    Wish.NEWEST: "last latest newest terakhir terbaru",
    Wish.THANKS: "thanks thank thx cheers great nice cool makasih terima mantap sip",
}
_WISH_OF = {word: wish for wish, words in _WISHES.items() for word in words.split()}
CHANGES = (Wish.UNDO, Wish.DELETE, Wish.RENAME, Wish.UNWATCH, Wish.WATCH, Wish.SHARE)
"""A sentence only offers these."""
IDIOMS = {
    r"(?:let \w+ know|(?:tell|ping|message) \w+) (?=if|when)|keep an eye|(?:kasih|beri) tah?u": (
        "notify "
    ),
    r"(?:over|through) time|dari waktu ke waktu": "trend",
    r"what (?:can|do) you do|how do (?:i|you|we)|bisa (?:apa|ngapain)": "help",
    r"how many|berapa (?:banyak|kali)": "history",
    r"(?<=since )the (?:start|beginning) of|(?<=sejak )awal": "",
    r"most recent": "newest",
    r"side by side": "versus",
    r"in (?:plain|simple) (?:english|terms|words)|like i'?m (?:five|5)|it was an? \w+$": "",
    r"take (?:that |it )?back|never ?mind": "undo",
    r"^(?:eh|oh|oops|sorry|maaf|wah)\b(?: salah)?": "",
    r"\bmay (?=i|we|be|have)": "",
    r"\bf1[ -]score|\bf[ -](?:measure|score)": "f1",
    r"\b(?:roc[ -])?auc\b": "roc_auc",
    r"\b(?:good|selamat) (?:morning|afternoon|evening|pagi|siang|sore|malam)|terima kasih(?=.)": "",
}
"""Each is replaced before a sentence is read."""
MINE = (
    r"\b(?:(?:did|have) i|i(?:'ve| have)? (?:recorded|ran|saved|logged|did)|my|mine|by me"
    r"|(?:milik|punya|evaluasi|hasil|riwayat|oleh|yang|yg) (?:saya|aku))\b|\w+ku\b"
)
FREQUENCIES = {
    **dict.fromkeys(("daily", "nightly", "harian"), "day"),
    **dict.fromkeys(("weekly", "mingguan"), "week"),
    **dict.fromkeys(("monthly", "bulanan"), "month"),
    **dict.fromkeys(("quarterly",), "quarter"),
    **dict.fromkeys(("yearly", "tahunan"), "year"),
}
EACH = _words("by per each every tiap setiap")
LOWEST = _words("worst lowest terburuk terendah")
HIGHEST = _words("best highest peak terbaik tertinggi")
OF_VARIANTS = _words("model models variant variants version system tag varian queries query kueri")
UNDER = _words(
    "floor minimum min threshold batas minimal below under beneath less lower < bawah dibawah "
    "kurang"
)
OVER = _words(
    "ceiling maximum max maksimal above over exceeds exceed more higher greater least > atas "
    "diatas melebihi"
)
NEGATING = _words(
    "not no don't dont never except excluding without jangan bukan kecuali tanpa selain"
)
OF_TIME = _words(
    "before after since until ago week month year first earliest oldest sebelum setelah sejak "
    "sampai pertama"
)
BEFORE_A_NAME = _words("for of on in by about from with oleh untuk di pada dari tentang")
OF_A_NOTE = _words(
    "about mention mentions mentioned mentioning containing note notes noted catatan catatannya "
    "tentang soal"
)
NUMBERS = {"two": "2", "three": "3", "five": "5", "ten": "10", "dua": "2", "tiga": "3", "lima": "5"}
FILLING = _words(
    "a an the this that these those it its is are was were be been being am do does did done has "
    "have had having can could would should will shall might i i'm i'd i've we we're we've you me "
    "my mine our ours us your they them their there here of for on in at to from by with about "
    "into over across between and or but so if when whether as also too just only still yet again "
    "really very much more up out what which how where whats hows please pls plz kindly hey hi "
    "hello evalbot bot show shows display see view give get got getting gets gotten pull bring "
    "tell send check find open fetch want wanted need needs like let lets know wondering curious "
    "quick quickly real actually overall anyway goes go gone went come stand stands far then ever "
    "run result results score scores number numbers metric metrics measure measures value values "
    "data "
    "evaluation eval run one ones model models system classifier quality performance performing "
    "perform performed queries query version variant tag tagged things thing stuff team time "
    "during recently right new made make didn't isn't aren't hasn't significantly significant "
    "channel each every per both some something information retrieval mistake name file while "
    "apa apakah yang mana saya aku kami kita ini itu dan atau untuk di ke dari pada dengan oleh "
    "tampilkan lihat liat tunjukkan tunjukin cek kasih minta mau ingin tolong mohon coba dong ya "
    "sih deh nih kak min halo hai berapa kapan ada adalah sudah udah belum masih lagi saja aja "
    "hasil nilai skor performa kinerja sistem kalau kalo jika bila selama buat buatkan baik "
    "nggak gak tidak kah jadi menjadi nama bisa boleh punya milik paling sama antara tadi kok "
    "almost already always another anymore anyone around back because "
    "bit card cards chance compared day days else entry even exactly few full glance guys happen "
    "happening high hmm idea instead interested keep kind little lol long looks lot love many "
    "maybe "
    "mind most morning need needing now ok once oops other others overall own part past pretty "
    "probably put rather read ready really said say says seem seems seen set simple small "
    "soon sorry sort started such sure take taken thanks think though through today's together "
    "try trying understand update updated updates use used using very via way well whole "
    "within wonder work yeah yes highest lowest peak tertinggi terendah "
    "yg utk dgn dr tgl aja ajah apaan banget berapakah bagi cari carikan coba dikit dlm dalam "
    "doang donk dulu eh emang gimana gmn gw gue hari ingin kah kakak kan kek ko lah loh mas mbak "
    "masing mengenai nah nanya nya oke pak bu pengen perlu pula punya sekali sekarang semuanya "
    "si soal sudah tanya tau tahu terhadap terus tuh udh untukku ya yah yuk "
    "kirim kirimkan sini tiap setiap"
)
"""These change nothing of what is asked."""
_MEASURES = {"presisi": "precision", "akurasi": "accuracy", "ndcg": "nDCG@10"}


def stem(word: str) -> str:
    """Without Indonesian's -nya and -ku."""
    return word.removesuffix("nya").removesuffix("ku").removesuffix("-")


def wish_of(word: str) -> Wish | None:
    return _WISH_OF.get(word) or _WISH_OF.get(stem(word))


def measure_of(word: str) -> str | None:
    word = stem(word)
    word = next(iter(close_to(word, ("precision", "accuracy"))), word)
    found = find_measure(_MEASURES.get(word, word)) if len(word) > 1 else None
    return found.name if found else None


def is_known(word: str) -> bool:
    """Whether it means something in a question."""
    word = word.casefold()
    is_a_number = word in NUMBERS or word in FREQUENCIES
    return bool(wish_of(word) or measure_of(word) or is_a_number or is_a_period(word))
