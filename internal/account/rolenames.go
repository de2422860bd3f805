package account

import "strings"

// usualNames gives each role's names in lower case, the likeliest first. They are those of Outlook and Apple Mail
// in their languages, and of the large providers.
var usualNames = map[string][]string{
	Sent: names(`sent, sent items, sent messages, sent mail,
		gesendet, gesendete elemente, gesendete objekte, gesendete nachrichten,
		envoyés, éléments envoyés, messages envoyés, enviados, enviado, elementos enviados, mensajes enviados,
		itens enviados, enviadas, mensagens enviadas, elements enviats, enviats, bidalitako elementuak,
		posta inviata, inviata, inviati, elementi inviati, verzonden items, verzonden, verstuurd, verzonden berichten,
		skickat, skickade objekt, sendt, sendt post, sendte elementer, lähetetyt, lähetetyt viestit,
		saadetud, saadetud üksused, nosūtītie vienumi, nosūtītie, išsiųsti, išsiųsti laiškai,
		wysłane, elementy wysłane, odeslané, odeslaná pošta, odoslané, odoslaná pošta, elküldött elemek, elküldött,
		elemente trimise, trimise, poslano, poslane stavke, poslate stavke, poslato, послате ставке,
		gönderilmiş öğeler, gönderilen, gönderilenler, απεσταλμένα,
		отправленные, надіслані, відправлені, изпратени, изпратени елементи, жіберілгендер,
		פריטים שנשלחו, דואר יוצא שנשלח, נשלחו, العناصر المرسلة, البريد المرسل, المرسلة,
		भेजे गए आइटम, भेजे गए, भेजा गया, รายการที่ถูกส่ง, รายการที่ส่ง, ส่งแล้ว,
		mục đã gửi, các mục đã gửi, đã gửi, item terkirim, terkirim, item dihantar, dihantar,
		已发送, 已发送邮件, 已发邮件, 已发出邮件, 寄件備份, 已傳送, 已寄出, 送信済み, 送信済みアイテム, 送信済みメール,
		보낸 편지함, 보낸편지함, 보낸 메일함`),
	Drafts: names(`drafts, draft, entwürfe, brouillons, borradores, rascunhos, esborranys, zirriborroak, bozze,
		concepten, utkast, kladder, kladd, udkast, luonnokset, mustandid, melnraksti, juodraščiai,
		wersje robocze, kopie robocze, robocze, koncepty, piszkozatok, vázlatok, schițe, ciorne, skice, osnutki, nacrti,
		radne verzije, taslaklar, πρόχειρα, προσχέδια, черновики, чернетки, чернови, жобалар,
		טיוטות, المسودات, مسودات, ड्राफ़्ट, ड्राफ्ट, แบบร่าง, ฉบับร่าง, bản thảo, thư nháp, bản nháp, draf,
		草稿箱, 草稿, 草稿匣, 下書き, 임시 보관함, 임시보관함, 임시 저장`),
	Archive: names(`archive, archives, archiv, archivo, arquivo, arquivo morto, arxiu, archivio, archief, arkiv,
		arkisto, arhiiv, arhīvs, archyvas, archiwum, archív, archívum, arhivă, arhiva, arhiv, arşiv, αρχειοθήκη,
		αρχειοθέτηση, архив, архів, ארכיון, الأرشيف, أرشيف, संग्रह, เก็บถาวร, lưu trữ, arsip, arkib,
		归档, 存档, 封存, アーカイブ, 보관, 아카이브`),
	Junk: names(`junk, junk email, junk e-mail, junk mail, spam, bulk, bulk mail,
		junk-e-mail, spamverdacht, courrier indésirable, indésirables, correo no deseado, no deseado,
		lixo eletrônico, lixo eletrónico, e-mail de lixo, indesejado, correu brossa, posta indesiderata, indesiderata,
		ongewenste e-mail, ongewenst, skräppost, skräp, uønsket mail, uønsket post, uønsket, søppelpost, roskaposti,
		rämpspost, nevēlamais e-pasts, nepageidaujamas el. paštas, wiadomości-śmieci, niechciane,
		nevyžádaná pošta, nevyžiadaná pošta, levélszemét, kéretlen, e-mail nedorit, bezvrijedna e-pošta,
		neželena e-pošta, neželjena e-pošta, gereksiz e-posta, önemsiz e-posta, istenmeyen,
		ανεπιθύμητη αλληλογραφία, ανεπιθύμητα, спам, нежелательная почта, небажана пошта, нежелана поща,
		דואר זבל, البريد الإلكتروني غير الهام, غير هام, जंक ईमेल, जंक, อีเมลขยะ, เมลขยะ, email rác, thư rác,
		email sampah, e-mel remeh, 垃圾邮件, 垃圾郵件, 迷惑メール, 정크 메일, 스팸 메일함, 정크`),
	Trash: names(`trash, deleted items, deleted messages, deleted, bin,
		papierkorb, gelöschte elemente, gelöschte objekte, gelöscht, corbeille, éléments supprimés,
		papelera, elementos eliminados, lixeira, itens excluídos, itens eliminados, lixo, paperera, elements suprimits,
		cestino, posta eliminata, prullenbak, prullenmand, verwijderde items, papperskorg, papperskorgen, borttaget,
		papirkurv, slettet post, slettede elementer, roskakori, poistetut, kustutatud üksused, prügikast,
		izdzēstie vienumi, panaikinti elementai, kosz, elementy usunięte, koš, odstraněná pošta, kôš, odstránené položky,
		törölt elemek, kuka, elemente șterse, coș, izbrisane stavke, izbrisano, smeće, silinmiş öğeler, çöp sepeti,
		çöp kutusu, διαγραμμένα, κάδος, удаленные, удалённые, корзина, видалені, кошик, смітник, изтрити, кошче,
		פריטים שנמחקו, אשפה, العناصر المحذوفة, سلة المهملات, हटाए गए आइटम, रद्दी, รายการที่ถูกลบ, ถังขยะ,
		mục đã xóa, thùng rác, item terhapus, item dihapus, tong sampah, item dipadamkan,
		已删除, 已删除邮件, 废纸篓, 刪除的郵件, 垃圾桶, ゴミ箱, 削除済みアイテム, 지운 편지함, 휴지통`),
	All: {"all mail"},
}

func names(list string) []string {
	each := strings.Split(list, ",")
	for i, name := range each {
		each[i] = strings.TrimSpace(name)
	}
	return each
}
