/** Model-written word lists, for the languages that the large sites are translated into. */

/** "Image", "photo", "description" and the like. */
export const PICTURE_WORDS = `
  image images img photo photos photograph picture pictures pic media graphic thumbnail preview attachment gif video
  screenshot untitled placeholder alt description caption null undefined none unknown file upload slide
  imagen imágenes foto fotos fotografía vídeo miniatura descripción archivo adjunto imagem imagens descrição mídia
  vidéo aperçu vignette média médias bild bilder grafik vorschau bildvorschau beschreibung bildbeschreibung
  fotobeschreibung alternativtext medien anhang immagine immagini anteprima descrizione afbeelding beschrijving
  fotobeschrijving bilde billede beskrivning beskrivelse kuva valokuva kuvaus obraz obrazek zdjęcie zdjęcia grafika opis
  opisu obrázek obrázok fotka fotografie popis kép fénykép fotó imagine imaginea slika fotografija imatge irudia imaxe
  resim resmi görsel görseli fotoğraf fotoğrafı açıklaması gambar larawan picha ảnh hình attēls vaizdas pilt bildo delwedd
  изображение изображения картинка фото фотография видео описания описание зображення світлина снимка слика εικόνα
  εικόνας φωτογραφία صورة الصورة صوره للصورة وصف فيديو تصویر عکس תמונה התמונה סרטון चित्र छवि इमेज फ़ोटो फोटो तस्वीर प्रतिमा ছবি চিত্র
  படம் చిత్రం ಚಿತ್ರ ചിത്രം છબી รูปภาพ รูป ภาพ 画像 写真 動画 イメージ 説明 图片 图像 照片 相片 视频 圖片 圖像 影像 影片 이미지 사진 그림 동영상 설명`;

/** What a button does with a picture. */
export const ACTION_WORDS = `
  open view show see expand enlarge zoom click tap play activate abrir ver ampliar expandir mostrar exibir visualizar
  ouvrir voir afficher agrandir öffnen anzeigen ansehen vergrößern erweitern apri visualizza ingrandisci openen bekijken
  weergeven öppna visa åbn åpne vis avaa näytä otwórz wyświetl zobacz otevřít zobrazit deschide vizualizați aç görüntüle
  buka lihat mở xem открыть посмотреть просмотреть показать развернуть відкрити переглянути άνοιγμα προβολή فتح عرض פתיחת
  הצגת खोलें देखें เปิด ดู 開く 表示 拡大 打开 查看 開啟 檢視 열기 보기`;

/** Words that add nothing to the two kinds above. */
export const FILLER_WORDS = `
  a an the this of for to in is was with any no not non here full size screen larger large original embedded attached
  available provided tagged text alternative user post posted shared uploaded content may contain loading animated
  de del la el esta sin hay ninguna disponible texto alternativo para previa vista insertado incrustado aquí en da do
  nenhuma sem disponível não há incorporado o l le d du une aucune pas cette pour texte alternatif intégrée sur ici
  kein keine verfügbar für dieses das von eingebettetes hier nessuna nessun della di disponibile testo questa per
  incorporato geen beschikbaar van ingesloten ingen av af brak z yok mevcut değil yerleşik нет без из недоступно
  встроенное لا يتوفر من مضمن 埋め込み ありません は の を 嵌入式 嵌入的 內嵌 没有 暂无 内嵌 중 없습니다 이 담아간`;

/** Openings of text that a site wrote: worth keeping, and not enough. */
export const AUTOMATIC_TEXT = [
  /^(this )?(may|might) (be|contain)\b|^(this )?image may contain\b|^no photo description available\. \S/i,
  /\bmay be an? (image|photo|picture|graphic|meme|illustration|closeup|selfie|cartoon|drawing|black-and-white)\b/i,
  /^(photo|video|image) (shared )?by .+ on .*\d/i,
  /^(foto|photo|vídeo|video|vidéo) (compartida |compartilhada |partagée |condivisa |gedeeld )?(de|par|por|von|di|da|van|door) .+ (el|em|le|am|il|in data|op) .*\d{4}/i,
  /\b(puede ser|puede que sea|pode ser|peut être|peut-être|potrebbe essere|kan een|ist möglicherweise|könnte) (un|um|une|una|uma|ein|eine|afbeelding)\w*[ '’]?(imagen|imagem|image|immagine|bild|van|de|di|gráfico|meme|mème|dessin|illustra|ilustra|selfie|primer plano|gros plan)/i,
  /^(la imagen puede contener|a imagem pode conter|l[’']image contient peut-être|bild könnte enthalten|l[’']immagine può contenere)/i,
  /^(może być (zdjęciem|obrazem)|возможно, это изображение|на изображении может находиться|mungkin gambar|có thể là hình ảnh|قد تكون صورة|可能是.*(图片|圖像))/i,
  /(の画像のようです|görseli olabilir|이미지일 수 있음)|^(фото от|photo by) .+\d{4}/i,
  /^(r|u)\/\w+ - /,
  /\bmade with mematic\b|^a picture containing\b|description automatically generated/i,
];

/** In the name of a composer's field for alt text. */
export const ALT_FIELD_WORDS =
  /\balt\b|alternati|descri|décri|beschr|beskriv|kuvaus|\bp?opis|açıklama|deskripsi|mô tả|опис|альтернатив|وصف|بديل|תיאור|説明|代替|描述|替代|설명|대체/i;
